package dev.caravan.api.features.acl;

import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.plumbing.operations.NamedSchema;
import dev.caravan.jobspec.schema.Durations;
import dev.caravan.ledger.state.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;

/** A token request says what a new or changed token is to be. */
@NamedSchema(
        value = TokenRequest.RoleLink.class,
        shape = "{Name: string, Type: string, Policies: [string], Roles: [$], Global: boolean, "
                + "ExpirationTTL: string, ExpirationTime: string}")
public record TokenRequest(
        String name,
        boolean management,
        List<String> policies,
        List<RoleLink> roles,
        boolean global,
        Optional<Duration> ttl,
        Optional<Instant> expiry) {

    /** Either member is enough to find the role. */
    public record RoleLink(String id, String name) {}

    public static TokenRequest read(Body request) {
        boolean management = switch (request.text("Type")) {
            case "management" -> true;
            case "client" -> false;
            default -> throw Refusal.invalid("Type: must be client or management");
        };
        List<String> policies = request.texts("Policies").stream().distinct().toList();
        List<RoleLink> roles = request.objects("Roles").stream()
                .map(it -> new RoleLink(it.text("ID"), it.text("Name")))
                .toList();
        if (management != (policies.isEmpty() && roles.isEmpty())) {
            throw Refusal.invalid(
                    management
                            ? "a management token may do everything, so it cannot have Policies or Roles"
                            : "a client token needs at least one of Policies and Roles");
        }
        return new TokenRequest(
                AclPolicyRules.shortText(request, "Name"),
                management,
                policies,
                roles,
                request.flag("Global"),
                ttl(request),
                expiry(request.text("ExpirationTime")));
    }

    /** Text such as {@code 8h}, or nanoseconds. */
    private static Optional<Duration> ttl(Body request) {
        String name = "ExpirationTTL";
        if (!request.isText(name)) {
            return Optional.of(Duration.ofNanos(request.number(name).orElse(0))).filter(it -> !it.isZero());
        }
        return Optional.of(request.text(name))
                .filter(text -> !text.isEmpty())
                .map(text -> Durations.parse(text)
                        .orElseThrow(() -> Refusal.invalid(name + ": must be a duration, such as 8h")))
                .filter(it -> !it.isZero());
    }

    private static Optional<Instant> expiry(String text) {
        try {
            return text.isEmpty()
                    ? Optional.empty()
                    : Optional.of(OffsetDateTime.parse(text).toInstant());
        } catch (DateTimeParseException e) {
            throw Refusal.invalid("ExpirationTime: must be a time, such as 2030-01-31T12:00:00Z");
        }
    }
}

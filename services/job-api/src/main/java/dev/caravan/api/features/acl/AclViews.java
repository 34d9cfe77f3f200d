package dev.caravan.api.features.acl;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.jobspec.schema.Durations;
import dev.caravan.ledger.state.State;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.kind.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** These views show tokens, policies and roles as Nomad's API does. */
public final class AclViews {
    /** @param secretId empty unless the token is new or the caller's own, since only its hash is kept */
    public record TokenView(
            String accessorId,
            String secretId,
            String name,
            String type,
            List<String> policies,
            List<TokenRequest.RoleLink> roles,
            boolean global,
            Instant createTime,
            @Nullable Instant expirationTime,
            String expirationTtl,
            long createIndex,
            long modifyIndex) {
        @Override
        public String toString() {
            return "token " + accessorId;
        }
    }

    /** @param rules left out of lists */
    public record PolicyView(
            String name,
            String description,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String rules,

            @JsonProperty("JobACL") AclPolicy.@Nullable Workloads workloads,
            long createIndex,
            long modifyIndex) {}

    public record RoleView(
            String id,
            String name,
            String description,
            List<PolicyLink> policies,
            long createIndex,
            long modifyIndex) {}

    public record PolicyLink(String name) {}

    public static final TokenView ANONYMOUS = standIn("anonymous", "Anonymous Token", List.of(AclPolicy.ANONYMOUS));
    public static final TokenView DISABLED = standIn("acls-disabled", "ACLs disabled token", List.of());

    private AclViews() {}

    public static TokenView of(State state, AclToken token, String secret) {
        Instant expiry = token.expirationTime();
        return new TokenView(
                token.accessorId(),
                secret,
                token.name(),
                token.management() ? "management" : "client",
                token.policies(),
                token.roles().stream()
                        .flatMap(id -> state.table(Kind.ACL_ROLE).get(id).stream())
                        .map(role -> new TokenRequest.RoleLink(role.id(), role.name()))
                        .toList(),
                token.global(),
                token.createTime(),
                expiry,
                expiry == null ? "" : Durations.format(Duration.between(token.createTime(), expiry)),
                token.createIndex(),
                token.modifyIndex());
    }

    public static PolicyView of(AclPolicy policy, boolean withRules) {
        return new PolicyView(
                policy.name(),
                policy.description(),
                withRules ? policy.rules() : null,
                policy.workloads(),
                policy.createIndex(),
                policy.modifyIndex());
    }

    public static RoleView of(AclRole role) {
        List<PolicyLink> policies =
                role.policies().stream().map(PolicyLink::new).toList();
        return new RoleView(
                role.id(), role.name(), role.description(), policies, role.createIndex(), role.modifyIndex());
    }

    private static TokenView standIn(String accessor, String name, List<String> policies) {
        return new TokenView(accessor, "", name, "client", policies, List.of(), false, Instant.EPOCH, null, "", 0, 0);
    }
}

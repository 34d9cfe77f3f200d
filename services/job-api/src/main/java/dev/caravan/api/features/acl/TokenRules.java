package dev.caravan.api.features.acl;

import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.TokenSecrets;
import dev.caravan.jobspec.schema.Durations;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.acl.AclBootstrap;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.OneTimeToken;
import dev.caravan.model.id.Ids;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** These rules make, change and delete tokens. */
public final class TokenRules {
    /** A record and its secret, which is known at this moment only. */
    public record Issued<T>(T token, String secret) {
        @Override
        public String toString() {
            return "Issued[" + token + "]";
        }
    }

    /** How near and how far an expiry may be. */
    public record Lifetimes(Duration shortest, Duration longest) {}

    private static final Pattern UUID = Pattern.compile("[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}");
    private static final Duration ONE_TIME_LIFE = Duration.ofMinutes(10);

    private TokenRules() {}

    public static boolean isSecret(String text) {
        return UUID.matcher(text).matches();
    }

    /** @param resetIndex lets it be done once more, if it is the index of the last time */
    public static boolean mayBootstrap(State state, long resetIndex) {
        return lastBootstrap(state).filter(last -> last.index() != resetIndex).isEmpty();
    }

    /** @param chosen the secret, or empty for a random one */
    public static Issued<AclToken> bootstrap(Draft draft, String chosen, long resetIndex) {
        if (!mayBootstrap(draft.state(), resetIndex)) {
            throw Refusal.invalid("ACL bootstrap already done (reset index: "
                    + lastBootstrap(draft.state()).orElseThrow().index() + ")");
        }
        if (!chosen.isEmpty() && !isSecret(chosen)) {
            throw Refusal.invalid("BootstrapSecret: must be a UUID");
        }
        draft.put(Kind.ACL_BOOTSTRAP, new AclBootstrap(draft.index()), Cause.INTERNAL);
        var request = new TokenRequest(
                "Bootstrap Token", true, List.of(), List.of(), true, Optional.empty(), Optional.empty());
        return issue(draft, request, null, chosen.isEmpty() ? Ids.uuid(draft.random()) : chosen);
    }

    public static Issued<AclToken> create(Draft draft, TokenRequest request, Lifetimes allowed) {
        Instant expiry =
                request.expiry().or(() -> request.ttl().map(draft.now()::plus)).orElse(null);
        if (expiry != null) {
            Duration life = Duration.between(draft.now(), expiry);
            if (life.compareTo(allowed.shortest()) < 0 || life.compareTo(allowed.longest()) > 0) {
                throw Refusal.invalid("ExpirationTTL: a token must last from %s to %s, or not expire"
                        .formatted(Durations.format(allowed.shortest()), Durations.format(allowed.longest())));
            }
        }
        sweep(draft);
        return issue(draft, request, expiry, Ids.uuid(draft.random()));
    }

    public static AclToken update(Draft draft, String accessor, TokenRequest request) {
        AclToken known = existing(draft.state(), accessor);
        Optional<Instant> asked = request.expiry().or(() -> request.ttl().map(known.createTime()::plus));
        if (asked.filter(it -> !it.equals(known.expirationTime())).isPresent()) {
            throw Refusal.invalid("ExpirationTime: a token's expiry cannot be changed; make a new token");
        }
        var token = new AclToken(
                accessor,
                known.secretHash(),
                request.name(),
                request.management(),
                request.policies(),
                roles(draft.state(), request),
                known.global(),
                known.createTime(),
                known.expirationTime(),
                known.createIndex(),
                draft.index());
        draft.put(Kind.ACL_TOKEN, token, Cause.INTERNAL);
        return token;
    }

    public static AclToken delete(Draft draft, String accessor) {
        AclToken token = existing(draft.state(), accessor);
        draft.remove(Kind.ACL_TOKEN, token, Cause.INTERNAL);
        return token;
    }

    /** A token has one at a time, so that no client can fill the cluster with them. */
    public static Issued<OneTimeToken> oneTime(Draft draft, String accessor, String secret) {
        draft.state()
                .table(Kind.ONE_TIME_TOKEN)
                .all()
                .filter(it -> it.accessorId().equals(accessor) || it.expiresAt().isBefore(draft.now()))
                .forEach(it -> draft.remove(Kind.ONE_TIME_TOKEN, it, Cause.INTERNAL));
        String key = Ids.uuid(draft.random());
        var token = new OneTimeToken(
                TokenSecrets.hash(key),
                accessor,
                TokenSecrets.lock(secret, key),
                draft.now().plus(ONE_TIME_LIFE));
        draft.put(Kind.ONE_TIME_TOKEN, token, Cause.INTERNAL);
        return new Issued<>(token, key);
    }

    public static Issued<AclToken> exchange(Draft draft, String key) {
        OneTimeToken once = draft.state()
                .table(Kind.ONE_TIME_TOKEN)
                .get(TokenSecrets.hash(key))
                .filter(it -> draft.now().isBefore(it.expiresAt()))
                .orElseThrow(() -> Access.denied("the one-time token is unknown, used or expired"));
        draft.remove(Kind.ONE_TIME_TOKEN, once, Cause.INTERNAL);
        String secret = TokenSecrets.unlock(once.lockedSecret(), key);
        return draft.state()
                .table(Kind.ACL_TOKEN)
                .get(TokenSecrets.hash(secret))
                .filter(token -> !token.hasExpired(draft.now()))
                .map(token -> new Issued<>(token, secret))
                .orElseThrow(() -> Access.denied("the token has been deleted, or has expired"));
    }

    public static AclToken existing(State state, String accessor) {
        return state.table(Kind.ACL_TOKEN)
                .all()
                .filter(token -> token.accessorId().equals(accessor))
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("ACL token"));
    }

    private static Issued<AclToken> issue(Draft draft, TokenRequest request, @Nullable Instant expiry, String secret) {
        var token = new AclToken(
                Ids.uuid(draft.random()),
                TokenSecrets.hash(secret),
                request.name(),
                request.management(),
                request.policies(),
                roles(draft.state(), request),
                request.global(),
                draft.now(),
                expiry,
                draft.index(),
                draft.index());
        draft.put(Kind.ACL_TOKEN, token, Cause.INTERNAL);
        return new Issued<>(token, secret);
    }

    /** Expired tokens pile up only while tokens are being made, so that is when they go. */
    private static void sweep(Draft draft) {
        Instant before = draft.now().minus(Duration.ofHours(1));
        draft.state()
                .table(Kind.ACL_TOKEN)
                .all()
                .filter(token -> token.hasExpired(before))
                .forEach(token -> draft.remove(Kind.ACL_TOKEN, token, Cause.INTERNAL));
    }

    private static List<String> roles(State state, TokenRequest request) {
        return request.roles().stream()
                .map(link -> (link.id().isEmpty()
                                ? AclPolicyRules.roleNamed(state, link.name())
                                : state.table(Kind.ACL_ROLE).get(link.id()))
                        .orElseThrow(() -> Refusal.invalid(
                                "Roles: cannot find role \"" + (link.id().isEmpty() ? link.name() : link.id()) + "\"")))
                .map(AclRole::id)
                .distinct()
                .toList();
    }

    private static Optional<AclBootstrap> lastBootstrap(State state) {
        return state.table(Kind.ACL_BOOTSTRAP).get(AclBootstrap.KEY);
    }
}

package dev.caravan.ledger.membership;

import dev.caravan.ledger.nodes.NodePoolRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.id.Ids;
import dev.caravan.model.json.Digest;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.JoinToken;
import dev.caravan.model.node.NodePool;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.Set;

/** These rules make and delete join tokens, and decide which pool an invitation admits a new node to. */
public final class JoinTokenRules {
    /** The secret is known at this moment only. */
    public record Created(JoinToken token, String secret) {
        @Override
        public String toString() {
            return "Created[" + token.id() + "]";
        }
    }

    private static final Duration LONGEST_LIFE = Duration.ofDays(365);
    /** An expired token is kept this long, so that a node which shows it is told so. */
    private static final Duration KEPT_EXPIRED = Duration.ofDays(7);

    private JoinTokenRules() {}

    public static Created create(Draft draft, String pool, Duration life) {
        NodePoolRules.requireFitForNodes(pool);
        if (!life.isPositive() || life.compareTo(LONGEST_LIFE) > 0) {
            throw Refusal.invalid("TTL: must be above zero, and at most " + LONGEST_LIFE.toHours() + "h");
        }
        draft.state()
                .table(Kind.JOIN_TOKEN)
                .all()
                .filter(it -> it.hasExpired(draft.now().minus(KEPT_EXPIRED)))
                .forEach(it -> draft.remove(Kind.JOIN_TOKEN, it, Cause.INTERNAL));
        String secret = Ids.uuid(draft.random());
        var token = new JoinToken(
                Ids.uuid(draft.random()),
                Digest.of(secret.getBytes(StandardCharsets.UTF_8)),
                pool,
                draft.now(),
                draft.now().plus(life));
        draft.put(Kind.JOIN_TOKEN, token, Cause.INTERNAL);
        return new Created(token, secret);
    }

    /** The nodes that joined with it stay. */
    public static JoinToken delete(Draft draft, String id) {
        JoinToken token = draft.state()
                .table(Kind.JOIN_TOKEN)
                .all()
                .filter(it -> it.id().equals(id))
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("join token"));
        draft.remove(Kind.JOIN_TOKEN, token, Cause.INTERNAL);
        return token;
    }

    /** Returns the pool that a new node gets, or refuses the node. */
    static String poolFor(Draft draft, Invitation invitation, String asked) {
        return switch (invitation) {
            case Invitation.Trusted _ -> asked;
            case Invitation.Configured(String hash, Set<String> pools) -> {
                requireNotRetired(draft.state(), hash, asked);
                if (!pools.contains(asked) && !pools.contains(NodePool.ALL)) {
                    throw refused(
                            "caravan.join-token does not admit to the node pool \"" + asked
                                    + "\". Add that to job-api's caravan.join-pools, or use another token",
                            asked);
                }
                yield asked;
            }
            case Invitation.Other(String hash) -> poolOfStored(draft, hash, asked);
        };
    }

    /** Returns the hash of the invitation's secret, if that is a join token's. */
    static Optional<String> hashOf(State state, Invitation invitation) {
        return switch (invitation) {
            case Invitation.Trusted _ -> Optional.empty();
            case Invitation.Configured configured -> Optional.of(configured.secretHash());
            case Invitation.Other(String hash) ->
                state.table(Kind.JOIN_TOKEN).get(hash).map(JoinToken::secretHash);
        };
    }

    private static String poolOfStored(Draft draft, String hash, String asked) {
        requireNotRetired(draft.state(), hash, asked);
        JoinToken token = draft.state()
                .table(Kind.JOIN_TOKEN)
                .get(hash)
                .orElseThrow(() -> refused("a new node needs a join token, and its caravan.token is none", asked));
        if (token.hasExpired(draft.now())) {
            throw refused(
                    "its join token expired at " + token.expirationTime().truncatedTo(ChronoUnit.SECONDS),
                    token.nodePool());
        }
        // An agent that names no pool describes itself as in the default one.
        if (!asked.equals(token.nodePool()) && !asked.equals(NodePool.DEFAULT)) {
            throw refused(
                    "its join token is for the node pool \"%s\", and caravan.node.pool asks for \"%s\""
                            .formatted(token.nodePool(), asked),
                    asked);
        }
        return token.nodePool();
    }

    private static void requireNotRetired(State state, String hash, String asked) {
        state.table(Kind.REVOCATION)
                .all()
                .filter(it -> it.joinTokens().contains(hash))
                .findFirst()
                .ifPresent(it -> {
                    throw refused(
                            "its join token was retired when node " + it.name() + ", which held it, was revoked",
                            asked);
                });
    }

    private static Refusal refused(String why, String pool) {
        return new Refusal(
                Refusal.Reason.FORBIDDEN,
                "Permission denied: " + why + ". `caravan node join-token create --pool " + pool
                        + "` makes one for the agent's caravan.token");
    }
}

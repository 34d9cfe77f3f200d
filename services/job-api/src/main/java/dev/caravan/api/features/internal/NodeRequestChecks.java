package dev.caravan.api.features.internal;

import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.acl.TokenSecrets;
import dev.caravan.events.internal.NodeRegistration;
import dev.caravan.ledger.membership.Invitation;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.json.Digest;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Scope;
import java.nio.charset.StandardCharsets;
import java.util.Set;

/** These checks decide what a node may ask of job-api. */
public final class NodeRequestChecks {
    private static final int MAX_BYTES = 48 * 1024;

    private NodeRequestChecks() {}

    /** A description reaches every service, so a malformed one is refused here and not found out there. */
    public static NodeRegistration read(byte[] body) {
        if (body.length > MAX_BYTES) {
            throw Refusal.invalid(
                    "a node's description, with its attributes and meta, is limited to " + MAX_BYTES + " bytes");
        }
        NodeRegistration request = StrictJson.read(body, NodeRegistration.class);
        if (!request.node().id().value().matches("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")) {
            throw Refusal.invalid("Node.ID: must be a UUID in lower case");
        }
        if (request.secret().isEmpty() || request.process().isEmpty()) {
            throw Refusal.invalid("Secret and Process: must not be empty");
        }
        return request;
    }

    /** @param pools those that the configured join token admits to */
    public static Invitation invitation(Caller caller, String secret, Set<String> pools) {
        return switch (caller.type()) {
            case SERVICE -> Invitation.TRUSTED;
            case JOINING -> new Invitation.Configured(TokenSecrets.hash(secret), pools);
            default -> new Invitation.Other(TokenSecrets.hash(secret));
        };
    }

    /** Whether a node is registered with this id and secret. */
    public static boolean isProven(NodeId node, String secret, State state) {
        String shown = Digest.of(secret.getBytes(StandardCharsets.UTF_8));
        return state.table(Kind.NODE_ACCESS)
                .get(node.value())
                .filter(it -> it.secretHash().equals(shown))
                .isPresent();
    }

    /** Earlier versions count too, because an update in place may overtake an agent that is fetching one. */
    public static boolean mayRead(Caller caller, SpecHash spec, State state) {
        if (caller.type() != Caller.Type.NODE) {
            return caller.type() == Caller.Type.SERVICE;
        }
        var node = new Scope.OfNode(new NodeId(caller.id()));
        return state.table(Kind.ALLOCATION)
                        .in(node)
                        .anyMatch(it -> it.specHash().equals(spec))
                || state.table(Kind.ALLOCATION)
                        .in(node)
                        .anyMatch(it -> state.versions(it.jobKey()).stream()
                                .anyMatch(version -> version.specHash().equals(spec)
                                        && version.version() <= it.jobVersion()
                                        && version.createIndex() == it.jobCreateIndex()));
    }
}

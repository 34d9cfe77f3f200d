package dev.caravan.ledger.nodes;

import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Eligibility;
import dev.caravan.model.node.LastDrain;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeEvent;
import dev.caravan.model.node.NodeStatus;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Stream;

/** These rules write nodes, and change their status and eligibility. */
public final class NodeRules {
    private static final int KEPT_EVENTS = 10;

    private NodeRules() {}

    public static void setStatus(Draft draft, NodeId id, NodeStatus status, String description) {
        Node node = existing(draft, id);
        if (node.status() != status && !node.revoked()) {
            write(draft, withStatus(draft, node, status, description), Cause.NODE_EVENT);
        }
    }

    public static Node setEligibility(Draft draft, NodeId id, Eligibility eligibility) {
        Node node = takeOver(draft, id);
        if (node.schedulingEligibility() == eligibility) {
            return node;
        }
        if (node.revoked()) {
            throw Refusal.invalid("node " + node.name() + " was revoked, and takes no work ever again");
        }
        if (node.drainStrategy() != null) {
            throw Refusal.invalid(
                    "can not set node's scheduling eligibility to eligible while it is draining; disable the drain first");
        }
        String message = "Node marked as " + eligibility.name().toLowerCase(Locale.ROOT) + " for scheduling";
        return write(
                draft, withEvent(draft, node.withSchedulingEligibility(eligibility), message), Cause.NODE_ELIGIBILITY);
    }

    /** What an operator decides about a node outlasts the return of its host from a shutdown. */
    static Node takeOver(Draft draft, NodeId id) {
        Node node = existing(draft, id);
        LastDrain last = node.lastDrain();
        if (last == null || !last.meta().containsKey(LastDrain.AFTER_SHUTDOWN)) {
            return node;
        }
        var meta = new TreeMap<>(last.meta());
        meta.remove(LastDrain.AFTER_SHUTDOWN);
        var kept = new LastDrain(last.startedAt(), last.updatedAt(), last.status(), meta);
        return write(draft, node.withLastDrain(kept), Cause.NODE_DRAIN);
    }

    public static Node existing(Draft draft, NodeId id) {
        return draft.state().node(id).orElseThrow(() -> Refusal.notFound("node"));
    }

    public static Node withStatus(Draft draft, Node node, NodeStatus status, String description) {
        return withEvent(draft, node, description)
                .withStatus(status)
                .withStatusDescription(status == NodeStatus.READY ? "" : description)
                .withStatusUpdatedAt(draft.now().getEpochSecond());
    }

    public static Node withEvent(Draft draft, Node node, String message) {
        return withEvent(draft, node, "Cluster", message);
    }

    static Node withEvent(Draft draft, Node node, String subsystem, String message) {
        Stream<NodeEvent> kept =
                node.events().stream().skip(Math.max(0, node.events().size() - KEPT_EVENTS + 1));
        return node.withEvents(Stream.concat(kept, Stream.of(new NodeEvent(message, subsystem, draft.now())))
                .toList());
    }

    public static Node write(Draft draft, Node node, Cause cause) {
        Node stamped = node.withModifyIndex(draft.index()).withSchedulingIndex(draft.index());
        draft.put(Kind.NODE, stamped, cause);
        return stamped;
    }
}

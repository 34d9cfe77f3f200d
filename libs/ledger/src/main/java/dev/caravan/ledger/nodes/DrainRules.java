package dev.caravan.ledger.nodes;

import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Scope;
import dev.caravan.model.node.Drain;
import dev.caravan.model.node.Eligibility;
import dev.caravan.model.node.LastDrain;
import dev.caravan.model.node.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** These rules begin and end drains. The scheduler moves the work, and all that it needs to know is on the node. */
public final class DrainRules {
    private static final int MAX_META_BYTES = 4 * 1024;
    private static final String SUBSYSTEM = "Drain";
    private static final String ELIGIBLE = "eligible";

    private DrainRules() {}

    /**
     * A drain that is under way takes the new terms, and its deadline counts from now.
     *
     * @param deadline zero for none, and negative for at once
     */
    public static Node begin(
            Draft draft, NodeId id, Duration deadline, boolean ignoreSystemJobs, Map<String, String> meta) {
        Node node = NodeRules.takeOver(draft, id);
        Drain before = node.drainStrategy();
        Instant now = draft.now();
        Instant started = before == null ? now : before.startedAt();
        Instant force = deadline.isZero() ? null : deadline.isNegative() ? now : now.plus(deadline);
        Node draining = node.withSchedulingEligibility(Eligibility.INELIGIBLE)
                .withDrainStrategy(new Drain(deadline, ignoreSystemJobs, force, started))
                .withLastDrain(new LastDrain(started, now, LastDrain.Status.DRAINING, metaOf(node, meta)));
        String message = before == null ? "Node drain strategy set" : "Node drain strategy updated";
        NodeRules.write(draft, NodeRules.withEvent(draft, draining, SUBSYSTEM, message), Cause.NODE_DRAIN);
        completeIfEmpty(draft, id);
        return NodeRules.existing(draft, id);
    }

    /** On a node that is not draining, all that it can do is make it eligible. */
    public static Node cancel(Draft draft, NodeId id, boolean markEligible, Map<String, String> meta) {
        Node node = NodeRules.takeOver(draft, id);
        Drain drain = node.drainStrategy();
        if (drain != null) {
            end(draft, node, drain, LastDrain.Status.CANCELED, metaOf(node, meta), "Node drain disabled");
        }
        return markEligible ? NodeRules.setEligibility(draft, id, Eligibility.ELIGIBLE) : NodeRules.existing(draft, id);
    }

    /** Begins the drain that an agent asks for as its host shuts down. One that is under way keeps its terms. */
    public static Node beginForShutdown(Draft draft, NodeId id, Duration deadline, boolean ignoreSystemJobs) {
        Node node = NodeRules.existing(draft, id);
        if (node.drainStrategy() != null) {
            return node;
        }
        String after = afterShutdown(node)
                .orElse(node.schedulingEligibility() == Eligibility.ELIGIBLE ? ELIGIBLE : "ineligible");
        return begin(
                draft,
                id,
                deadline,
                ignoreSystemJobs,
                Map.of("message", "shutting down", LastDrain.AFTER_SHUTDOWN, after));
    }

    /** Undoes what {@link #beginForShutdown} did, and nothing that an operator did. */
    public static Node endAfterShutdown(Draft draft, NodeId id) {
        Node node = NodeRules.existing(draft, id);
        return afterShutdown(node)
                .map(after -> cancel(draft, id, after.equals(ELIGIBLE), Map.of()))
                .orElse(node);
    }

    private static Optional<String> afterShutdown(Node node) {
        return Optional.ofNullable(node.lastDrain()).map(last -> last.meta().get(LastDrain.AFTER_SHUTDOWN));
    }

    /** A drain is complete in the commit that ends its last allocation, so "complete" means that the machine may go. */
    public static void completeIfEmpty(Draft draft, NodeId id) {
        Node node = draft.state().node(id).orElse(null);
        Drain drain = node == null ? null : node.drainStrategy();
        if (node != null
                && drain != null
                && remaining(draft.state(), id, drain).findAny().isEmpty()) {
            end(draft, node, drain, LastDrain.Status.COMPLETE, metaOf(node, Map.of()), "Node drain complete");
        }
    }

    /** What the drain still waits for. */
    public static Stream<Allocation> remaining(State state, NodeId id, Drain drain) {
        return state.table(Kind.ALLOCATION)
                .in(new Scope.OfNode(id))
                .filter(it -> !it.clientStatus().isTerminal() && !drain.spares(it.jobType()));
    }

    private static void end(
            Draft draft, Node node, Drain drain, LastDrain.Status status, Map<String, String> meta, String message) {
        Node ended =
                node.withDrainStrategy(null).withLastDrain(new LastDrain(drain.startedAt(), draft.now(), status, meta));
        NodeRules.write(draft, NodeRules.withEvent(draft, ended, SUBSYSTEM, message), Cause.NODE_DRAIN);
    }

    /** Those given, or else those of the drain that is under way. */
    private static Map<String, String> metaOf(Node node, Map<String, String> given) {
        if (Json.bytes(given).length > MAX_META_BYTES) {
            throw Refusal.invalid("Meta: a drain's meta is limited to " + MAX_META_BYTES + " bytes");
        }
        LastDrain last = node.lastDrain();
        return given.isEmpty() && last != null && node.drainStrategy() != null ? last.meta() : given;
    }
}

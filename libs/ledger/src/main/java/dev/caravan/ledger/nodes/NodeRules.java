package dev.caravan.ledger.nodes;

import dev.caravan.events.views.NodeRegistration;
import dev.caravan.ledger.allocations.AllocationRules;
import dev.caravan.ledger.evaluations.EvaluationRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Digest;
import dev.caravan.model.json.FormatGate;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Scope;
import dev.caravan.model.node.Eligibility;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeAccess;
import dev.caravan.model.node.NodeBuilder;
import dev.caravan.model.node.NodeEvent;
import dev.caravan.model.node.NodeStatus;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Nodes joining, changing and falling silent. */
public final class NodeRules {
    private static final int KEPT_EVENTS = 10;

    private NodeRules() {}

    public static Node register(Draft draft, NodeRegistration request) {
        Node described =
                NodeMetaRules.overlaid(draft, FormatGate.lowered(draft.formatLevel(), request.node(), Node.class));
        NodePoolRules.admit(draft, described.nodePool());
        Node known = draft.state().node(described.id()).orElse(null);
        long session = admit(draft, request, known == null ? 0 : known.session());
        if (known == null) {
            Node joined = NodeBuilder.builder(described)
                    .status(NodeStatus.READY)
                    .statusDescription("")
                    .statusUpdatedAt(draft.now().getEpochSecond())
                    .schedulingEligibility(Eligibility.ELIGIBLE)
                    .drainStrategy(null)
                    .lastDrain(null)
                    .events(List.of())
                    .session(session)
                    .createIndex(draft.index())
                    .build();
            return write(draft, noting(draft, joined, "Node registered"), Cause.NODE_REGISTRATION);
        }
        Node updated = NodeBuilder.builder(described)
                .status(known.status())
                .statusDescription(known.statusDescription())
                .statusUpdatedAt(known.statusUpdatedAt())
                .schedulingEligibility(known.schedulingEligibility())
                .drainStrategy(known.drainStrategy())
                .lastDrain(known.lastDrain())
                .events(known.events())
                .session(known.session())
                .schedulingIndex(known.schedulingIndex())
                .createIndex(known.createIndex())
                .modifyIndex(known.modifyIndex())
                .build();
        if (!updated.address().equals(known.address())) {
            updated = noting(draft, updated, "Address changed from " + known.address() + " to " + updated.address());
        }
        if (known.status() != NodeStatus.READY) {
            updated = withStatus(draft, updated, NodeStatus.READY, "Node re-registered");
        }
        if (!updated.equals(known)) {
            updated = write(draft, updated.withSession(session), Cause.NODE_REGISTRATION);
            replaceStranded(draft, updated);
        } else if (session != known.session()) {
            updated = known.withSession(session).withModifyIndex(draft.index());
            draft.put(Kind.NODE, updated, Cause.NODE_REGISTRATION);
        }
        return updated;
    }

    public static void setStatus(Draft draft, NodeId id, NodeStatus status, String description) {
        Node node = existing(draft, id);
        if (node.status() != status) {
            write(draft, withStatus(draft, node, status, description), Cause.NODE_EVENT);
        }
    }

    public static Node setEligibility(Draft draft, NodeId id, Eligibility eligibility) {
        Node node = existing(draft, id);
        if (node.schedulingEligibility() == eligibility) {
            return node;
        }
        if (node.drainStrategy() != null) {
            throw Refusal.invalid(
                    "can not set node's scheduling eligibility to eligible while it is draining; disable the drain first");
        }
        String message = "Node marked as " + eligibility.name().toLowerCase(Locale.ROOT) + " for scheduling";
        return write(
                draft, noting(draft, node.withSchedulingEligibility(eligibility), message), Cause.NODE_ELIGIBILITY);
    }

    /** Checks who is asking, and gives the session that it may use. */
    private static long admit(Draft draft, NodeRegistration request, long session) {
        NodeId id = request.node().id();
        String secretHash = Digest.of(request.secret().getBytes(StandardCharsets.UTF_8));
        NodeAccess known = draft.state().table(Kind.NODE_ACCESS).get(id.value()).orElse(null);
        if (known != null && !known.secretHash().equals(secretHash)) {
            throw new Refusal(Refusal.Reason.FORBIDDEN, "node " + id + " is registered with another secret");
        }
        boolean sameProcess = known != null && known.process().equals(request.process());
        // A session above ours was given on a timeline that a restore has since undone.
        if (known != null && !sameProcess && request.session() != 0 && request.session() < session) {
            throw new Refusal(Refusal.Reason.CONFLICT, "a newer agent process has taken over node " + id);
        }
        var access = new NodeAccess(id, secretHash, request.process(), request.agent());
        if (!access.equals(known)) {
            draft.put(Kind.NODE_ACCESS, access, Cause.INTERNAL);
        }
        return sameProcess ? session : Math.max(session, request.session()) + 1;
    }

    /** An allocation bound to an address that the node has lost would be advertised where nothing answers. */
    private static void replaceStranded(Draft draft, Node node) {
        var jobs = new LinkedHashSet<JobKey>();
        draft.state()
                .table(Kind.ALLOCATION)
                .in(new Scope.OfNode(node.id()))
                .filter(Allocation::isLive)
                .forEach(live -> Stream.concat(
                                Stream.of(live.nodeAddress()),
                                live.allocatedResources().allPorts().map(AllocatedPort::hostIp))
                        .filter(address -> !node.holds(address))
                        .findFirst()
                        .ifPresent(gone -> {
                            String why = "the node no longer has the address " + gone + "; it is at " + node.address();
                            AllocationRules.stop(draft, live, why, false);
                            jobs.add(live.jobKey());
                        }));
        for (JobKey key : jobs) {
            draft.state()
                    .job(key)
                    .map(job -> Evaluation.pending(EvalId.random(draft.random()), job, Trigger.NODE_UPDATE))
                    .ifPresent(pending -> EvaluationRules.put(draft, pending.withNodeId(node.id())));
        }
    }

    static Node existing(Draft draft, NodeId id) {
        return draft.state().node(id).orElseThrow(() -> Refusal.notFound("node"));
    }

    private static Node withStatus(Draft draft, Node node, NodeStatus status, String description) {
        return noting(draft, node, description)
                .withStatus(status)
                .withStatusDescription(status == NodeStatus.READY ? "" : description)
                .withStatusUpdatedAt(draft.now().getEpochSecond());
    }

    private static Node noting(Draft draft, Node node, String message) {
        return noting(draft, node, "Cluster", message);
    }

    static Node noting(Draft draft, Node node, String subsystem, String message) {
        Stream<NodeEvent> kept =
                node.events().stream().skip(Math.max(0, node.events().size() - KEPT_EVENTS + 1));
        return node.withEvents(Stream.concat(kept, Stream.of(new NodeEvent(message, subsystem, draft.now())))
                .toList());
    }

    static Node write(Draft draft, Node node, Cause cause) {
        Node stamped = node.withModifyIndex(draft.index()).withSchedulingIndex(draft.index());
        draft.put(Kind.NODE, stamped, cause);
        return stamped;
    }
}

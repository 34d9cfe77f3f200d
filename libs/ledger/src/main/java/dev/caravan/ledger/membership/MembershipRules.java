package dev.caravan.ledger.membership;

import dev.caravan.events.internal.NodeRegistration;
import dev.caravan.ledger.allocations.AllocationRules;
import dev.caravan.ledger.evaluations.EvaluationRules;
import dev.caravan.ledger.nodes.NodeMetaRules;
import dev.caravan.ledger.nodes.NodePoolRules;
import dev.caravan.ledger.nodes.NodeRules;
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
import dev.caravan.model.node.NodeStatus;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;

/** These rules let a node join, and take each new description of it from its agent. */
public final class MembershipRules {
    private MembershipRules() {}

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
            return NodeRules.write(
                    draft, NodeRules.withEvent(draft, joined, "Node registered"), Cause.NODE_REGISTRATION);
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
            updated = NodeRules.withEvent(
                    draft, updated, "Address changed from " + known.address() + " to " + updated.address());
        }
        if (known.status() != NodeStatus.READY) {
            updated = NodeRules.withStatus(draft, updated, NodeStatus.READY, "Node re-registered");
        }
        if (!updated.equals(known)) {
            updated = NodeRules.write(draft, updated.withSession(session), Cause.NODE_REGISTRATION);
            replaceStranded(draft, updated);
        } else if (session != known.session()) {
            updated = known.withSession(session).withModifyIndex(draft.index());
            draft.put(Kind.NODE, updated, Cause.NODE_REGISTRATION);
        }
        return updated;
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
}

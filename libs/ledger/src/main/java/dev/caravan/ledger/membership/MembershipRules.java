package dev.caravan.ledger.membership;

import dev.caravan.events.internal.NodeRegistration;
import dev.caravan.ledger.allocations.AllocationRules;
import dev.caravan.ledger.evaluations.EvaluationRules;
import dev.caravan.ledger.nodes.NodeMetaRules;
import dev.caravan.ledger.nodes.NodePoolRules;
import dev.caravan.ledger.nodes.NodeRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.Allocation;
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
import dev.caravan.model.node.NodePool;
import dev.caravan.model.node.NodeStatus;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;

/** These rules let a node join, and take each new description of it from its agent. */
public final class MembershipRules {
    private MembershipRules() {}

    public static Node register(Draft draft, NodeRegistration request, Invitation invitation) {
        Node asked = FormatGate.lowered(draft.formatLevel(), request.node(), Node.class);
        RevocationRules.requireNotRevoked(draft.state(), asked.id());
        Node known = draft.state().node(asked.id()).orElse(null);
        String pool = known == null ? JoinTokenRules.poolFor(draft, invitation, asked.nodePool()) : known.nodePool();
        long session = admit(draft, request, invitation, known == null ? 0 : known.session());
        if (!(invitation instanceof Invitation.Trusted)
                && (known == null || !known.name().equals(asked.name()))) {
            requireFreeName(draft.state(), asked);
        }
        NodePoolRules.admit(draft, pool);
        Node described = NodeMetaRules.overlaid(draft, asked.withNodePool(pool).withRevoked(false));
        return known == null
                ? join(draft, described, session)
                : update(draft, known, described, session, asked.nodePool());
    }

    private static Node join(Draft draft, Node described, long session) {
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
        return NodeRules.write(draft, NodeRules.withEvent(draft, joined, "Node registered"), Cause.NODE_REGISTRATION);
    }

    /** A node that asks for another pool is not refused, since that would cost it its running tasks. */
    private static Node update(Draft draft, Node known, Node described, long session, String askedPool) {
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
        if (session != known.session() && !askedPool.equals(known.nodePool()) && !askedPool.equals(NodePool.DEFAULT)) {
            updated = NodeRules.withEvent(draft, updated, "Node " + NodePool.staysIn(known, askedPool));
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

    /** Jobs are pinned to a node by its name, so a second node of that name would be given their secrets. */
    private static void requireFreeName(State state, Node node) {
        state.table(Kind.NODE)
                .all()
                .filter(it -> it.status() != NodeStatus.DOWN
                        && !it.id().equals(node.id())
                        && it.name().equalsIgnoreCase(node.name()))
                .findFirst()
                .ifPresent(holder -> {
                    throw Refusal.invalid(
                            "the name \"%s\" belongs to node %s. Set another caravan.node.name, or wait until that node is down"
                                    .formatted(node.name(), holder.id()));
                });
    }

    /** Checks who is asking, and gives the session that it may use. */
    private static long admit(Draft draft, NodeRegistration request, Invitation invitation, long session) {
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
        List<String> joinTokens = Stream.concat(
                        known == null ? Stream.empty() : known.joinTokens().stream(),
                        JoinTokenRules.hashOf(draft.state(), invitation).stream())
                .distinct()
                .toList();
        NodeAccess access = FormatGate.lowered(
                draft.formatLevel(),
                new NodeAccess(id, secretHash, request.process(), request.agent(), joinTokens),
                NodeAccess.class);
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
        EvaluationRules.afterNodeUpdate(draft, node.id(), jobs);
    }
}

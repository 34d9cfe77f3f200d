package dev.caravan.ledger.membership;

import dev.caravan.ledger.allocations.AllocationRules;
import dev.caravan.ledger.allocations.AllocationWriter;
import dev.caravan.ledger.allocations.ForgottenRules;
import dev.caravan.ledger.evaluations.EvaluationRules;
import dev.caravan.ledger.nodes.NodeRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Scope;
import dev.caravan.model.node.Eligibility;
import dev.caravan.model.node.JoinToken;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeAccess;
import dev.caravan.model.node.NodeStatus;
import dev.caravan.model.node.Revocation;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** These rules shut a node out of the cluster for good. */
public final class RevocationRules {
    /**
     * @param deletedTokens the stored join tokens that went with it
     * @param configuredTokenRetired whether {@code caravan.join-token} admits no further node because of it
     */
    public record Result(Node node, List<JoinToken> deletedTokens, boolean configuredTokenRetired) {}

    private static final String DESCRIPTION = "Node revoked";

    private RevocationRules() {}

    /**
     * All happens in this one commit, so that neither the scheduler nor the node can hold it up. A second call changes
     * nothing.
     *
     * @param configuredToken the hash of {@code caravan.join-token}, if that is set
     * @param keepJoinTokens those that the node held stay valid, although it could join with them under a new id
     */
    public static Result revoke(Draft draft, NodeId id, Optional<String> configuredToken, boolean keepJoinTokens) {
        Node node = NodeRules.existing(draft, id);
        if (node.revoked()) {
            return new Result(node, List.of(), false);
        }
        Optional<NodeAccess> access = draft.state().table(Kind.NODE_ACCESS).get(id.value());
        // Format 1 did not record which token a node showed, and had only the configured one.
        List<String> held = keepJoinTokens
                ? List.of()
                : access.map(NodeAccess::joinTokens)
                        .filter(it -> !it.isEmpty())
                        .orElse(configuredToken.stream().toList());
        draft.put(Kind.REVOCATION, new Revocation(id, node.name(), draft.now(), held), Cause.INTERNAL);
        access.ifPresent(it -> draft.remove(Kind.NODE_ACCESS, it, Cause.INTERNAL));
        List<JoinToken> deleted = held.stream()
                .flatMap(hash -> draft.state().table(Kind.JOIN_TOKEN).get(hash).stream())
                .toList();
        deleted.forEach(it -> draft.remove(Kind.JOIN_TOKEN, it, Cause.INTERNAL));

        NodeRules.write(
                draft,
                NodeRules.withStatus(draft, node, NodeStatus.DOWN, DESCRIPTION)
                        .withSchedulingEligibility(Eligibility.INELIGIBLE)
                        .withRevoked(true),
                Cause.NODE_REVOKED);
        loseAllocations(draft, id);
        ForgottenRules.dropNode(draft, id);
        return new Result(
                NodeRules.existing(draft, id),
                deleted,
                configuredToken.filter(held::contains).isPresent());
    }

    public static void requireNotRevoked(State state, NodeId id) {
        state.table(Kind.REVOCATION).get(id.value()).ifPresent(it -> {
            throw new Refusal(
                    Refusal.Reason.REVOKED,
                    "node %s (%s) was revoked at %s. To use the machine again, stop its agent, delete its data folder, and give it a new join token"
                            .formatted(it.name(), id, it.time().truncatedTo(ChronoUnit.SECONDS)));
        });
    }

    /**
     * A report of consul-sync is sealed with the node's key, so none is believed from now on and none can be awaited.
     * consul-sync removes the entries all the same, since they are of allocations that have left its view.
     */
    private static void loseAllocations(Draft draft, NodeId id) {
        List<Allocation> unsettled = draft.state()
                .table(Kind.ALLOCATION)
                .in(new Scope.OfNode(id))
                .filter(it -> !it.isSettled())
                .toList();
        for (Allocation each : unsettled) {
            Allocation cleared = each.withRegistrations(Registrations.NONE);
            if (each.clientStatus().isTerminal()) {
                AllocationWriter.decide(draft, cleared, Cause.ALLOCATION_UPDATED);
            } else {
                AllocationRules.stop(draft, cleared, "alloc is lost since its node was revoked", true);
            }
        }
        EvaluationRules.afterNodeUpdate(
                draft,
                id,
                unsettled.stream()
                        .filter(Allocation::isLive)
                        .map(Allocation::jobKey)
                        .toList());
    }
}

package dev.caravan.ledger.allocations;

import dev.caravan.events.status.AllocationStatus;
import dev.caravan.events.status.StatusReport;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.AllocationBuilder;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.format.FormatNeeded;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.FormatGate;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.text.Texts;
import java.util.Objects;
import java.util.Optional;

/**
 * These rules take the status reports of agents and consul-sync. What is old, doubled or not the sender's to say is
 * dropped.
 */
public final class StatusRules {
    private static final int LONGEST_REASON = 500;

    private StatusRules() {}

    public static void accept(Draft draft, StatusReport report) {
        if (draft.state().table(Kind.REVOCATION).get(report.node().value()).isPresent()) {
            return;
        }
        switch (FormatGate.lowered(draft.formatLevel(), report, StatusReport.class)) {
            case StatusReport.FromAgent(var node, long session, var statuses) -> {
                if (draft.state()
                        .node(node)
                        .filter(it -> it.session() == session)
                        .isPresent()) {
                    statuses.forEach(status ->
                            onNode(draft, node, status.id()).ifPresent(it -> takeOrRefuse(draft, it, status)));
                }
            }
            case StatusReport.FromConsul(var node, var found) ->
                found.forEach((id, held) -> onNode(draft, node, id).ifPresent(it -> fromConsul(draft, it, held)));
        }
    }

    private static Optional<Allocation> onNode(Draft draft, NodeId node, AllocId id) {
        return draft.state().allocation(id).filter(it -> it.nodeId().equals(node));
    }

    /**
     * A status that cannot be taken still gets its revision, or its agent would send it for ever. What can be believed of
     * it is whether the allocation has ended, and the rest gives way to the reason.
     */
    private static void takeOrRefuse(Draft draft, Allocation allocation, AllocationStatus status) {
        try {
            draft.attempt(_ -> {
                fromAgent(draft, allocation, status);
                return status;
            });
        } catch (RuntimeException e) {
            String why = e instanceof Refusal || e instanceof FormatNeeded ? e.getMessage() : e.toString();
            fromAgent(
                    draft,
                    allocation,
                    new AllocationStatus(
                            allocation.id(),
                            status.revision(),
                            Objects.requireNonNullElse(status.clientStatus(), allocation.clientStatus()),
                            Texts.shortened("The agent's report was refused: " + why, LONGEST_REASON),
                            allocation.taskStates(),
                            allocation.networkStatus(),
                            allocation.groupServing() && status.groupServing(),
                            allocation.agentChecks()));
        }
    }

    private static void fromAgent(Draft draft, Allocation allocation, AllocationStatus status) {
        if (status.revision() <= allocation.statusRevision()) {
            return;
        }
        var updated = AllocationBuilder.builder(allocation)
                .statusRevision(status.revision())
                .taskStates(Objects.requireNonNull(status.taskStates()))
                .networkStatus(status.networkStatus())
                .groupServing(status.groupServing())
                .agentChecks(Objects.requireNonNull(status.agentChecks()));
        // An end is final: the agent of a lost allocation may still say how its tasks ended, but cannot revive it.
        // Only the scheduler takes an unknown one back, since it must then choose between that and its replacement.
        boolean unknown = allocation.clientStatus() == ClientStatus.UNKNOWN;
        if (!allocation.clientStatus().isTerminal()
                && (!unknown || status.clientStatus().isTerminal())) {
            updated.clientStatus(status.clientStatus())
                    .clientDescription(Objects.requireNonNull(status.clientDescription()));
        }
        Allocation reported = updated.build();
        // Work that finished while its node was cut off has the last word in its slot, and must not be collected.
        AllocationWriter.report(
                draft, unknown && reported.isFinishedWork() ? reported.withNextAllocation(null) : reported);
    }

    private static void fromConsul(Draft draft, Allocation allocation, Registrations held) {
        Registrations known = allocation.registrations();
        if (!allocation.isSettled() && held.revision() > known.revision() && held.basis() >= known.basis()) {
            Objects.requireNonNull(held.services());
            AllocationWriter.report(draft, allocation.withRegistrations(held));
        }
    }
}

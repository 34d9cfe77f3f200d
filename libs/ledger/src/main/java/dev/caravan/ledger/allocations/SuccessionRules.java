package dev.caravan.ledger.allocations;

import dev.caravan.ledger.state.Draft;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.AllocationBuilder;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredTransition;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.kind.Cause;
import org.jspecify.annotations.Nullable;

/** These rules let an allocation leave its slot while it still runs, and come back to it. */
public final class SuccessionRules {
    private SuccessionRules() {}

    public static void migrate(Draft draft, AllocId id) {
        Allocation allocation = AllocationWriter.existing(draft, id);
        AllocationWriter.decide(
                draft, allocation.withDesiredTransition(DesiredTransition.MIGRATE), Cause.ALLOCATION_DESIRED);
    }

    public static void arrive(Draft draft, AllocId id) {
        AllocationWriter.decide(draft, AllocationWriter.existing(draft, id).withArriving(false), Cause.PLAN_RESULT);
    }

    public static void disconnect(Draft draft, AllocId id) {
        Allocation unknown = AllocationWriter.existing(draft, id)
                .withClientStatus(ClientStatus.UNKNOWN)
                .withClientDescription("alloc is unknown since its node is disconnected");
        AllocationWriter.decide(draft, unknown, Cause.PLAN_RESULT);
    }

    public static void reinstate(Draft draft, AllocId id, @Nullable AllocId successor) {
        Allocation allocation = AllocationWriter.existing(draft, id);
        var back = AllocationBuilder.builder(allocation).nextAllocation(null).desiredTransition(DesiredTransition.NONE);
        if (allocation.clientStatus() == ClientStatus.UNKNOWN) {
            back.clientStatus(allocation.lastReportedStatus()).clientDescription("alloc's node has reconnected");
        }
        AllocationWriter.decide(draft, back.build(), Cause.PLAN_RESULT);
        if (successor != null) {
            AllocationWriter.decide(
                    draft, AllocationWriter.existing(draft, successor).withNextAllocation(id), Cause.PLAN_RESULT);
        }
    }
}

package dev.caravan.ledger.allocations;

import dev.caravan.ledger.nodes.DrainRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.AllocationBuilder;
import dev.caravan.model.alloc.DriverNetwork;
import dev.caravan.model.alloc.NetworkStatus;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.json.Nanos;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The allocation writer is the one place that writes an allocation, and so decides which of its indexes move. */
public final class AllocationWriter {
    /** All that registrations are computed from and that can change. */
    private record RegistrationInputs(
            boolean live,
            SpecHash spec,
            boolean canary,
            boolean groupServing,
            @Nullable NetworkStatus network,
            Map<String, ServingTask> servingTasks) {

        static RegistrationInputs of(Allocation it) {
            var serving = new HashMap<String, ServingTask>();
            it.taskStates().forEach((task, state) -> {
                if (state.serving()) {
                    serving.put(task, new ServingTask(state.driverNetwork(), state.serviceVariables()));
                }
            });
            return new RegistrationInputs(
                    it.isLive(), it.specHash(), it.isCanary(), it.groupServing(), it.networkStatus(), serving);
        }
    }

    private record ServingTask(@Nullable DriverNetwork network, Map<String, String> variables) {}

    private AllocationWriter() {}

    public static Allocation existing(Draft draft, AllocId id) {
        return draft.state().allocation(id).orElseThrow(() -> Refusal.notFound("allocation " + id));
    }

    static void create(Draft draft, Allocation placed) {
        long now = Nanos.of(draft.now());
        Allocation stamped = AllocationBuilder.builder(placed)
                .createIndex(draft.index())
                .modifyIndex(draft.index())
                .allocModifyIndex(draft.index())
                .registrationIndex(draft.index())
                .registrations(Registrations.noneAt(draft.index()))
                .createTime(now)
                .modifyTime(now)
                .build();
        draft.put(Kind.ALLOCATION, stamped, Cause.PLAN_RESULT);
    }

    /** A change of what is wanted, which outdates the plans that relied on the allocation. */
    public static void decide(Draft draft, Allocation changed, Cause cause) {
        write(draft, changed.withAllocModifyIndex(draft.index()), cause);
    }

    /** A report, which outdates plans only if it ends the allocation. */
    static void report(Draft draft, Allocation changed) {
        boolean ends = changed.clientStatus().isTerminal()
                && !existing(draft, changed.id()).clientStatus().isTerminal();
        write(draft, ends ? changed.withAllocModifyIndex(draft.index()) : changed, Cause.ALLOCATION_UPDATED);
    }

    private static void write(Draft draft, Allocation changed, Cause cause) {
        var stamped = AllocationBuilder.builder(changed.isLive() ? changed : changed.withoutServiceVariables())
                .modifyIndex(draft.index())
                .modifyTime(Nanos.of(draft.now()));
        Allocation before = existing(draft, changed.id());
        if (!RegistrationInputs.of(before).equals(RegistrationInputs.of(changed))) {
            stamped.registrationIndex(draft.index());
        }
        draft.put(Kind.ALLOCATION, stamped.build(), cause);
        if (changed.clientStatus().isTerminal() && !before.clientStatus().isTerminal()) {
            DrainRules.completeIfEmpty(draft, changed.nodeId());
        }
    }
}

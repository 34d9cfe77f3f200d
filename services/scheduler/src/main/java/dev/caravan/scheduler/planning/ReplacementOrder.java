package dev.caravan.scheduler.planning;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.scheduler.health.AllocationHealth;
import java.util.stream.Stream;

/** This enum ranks allocations by how much would be lost by replacing them. A rollout begins with the least. */
enum ReplacementOrder {
    DOWN,
    JUDGED_UNHEALTHY,
    FAILING,
    UNPROVEN,
    SOUND;

    static ReplacementOrder of(Allocation allocation) {
        boolean failing = Stream.concat(
                        allocation.registrations().checks().values().stream(),
                        allocation.agentChecks().values().stream())
                .anyMatch(check -> check.status() == CheckStatus.CRITICAL);
        boolean waiting = allocation.taskStates().values().stream()
                .anyMatch(task -> task.state() == TaskState.Phase.PENDING && task.restarts() > 0);
        if (allocation.clientStatus() != ClientStatus.RUNNING || waiting) {
            return DOWN;
        }
        if (AllocationHealth.isJudgedUnhealthy(allocation)) {
            return JUDGED_UNHEALTHY;
        }
        if (failing) {
            return FAILING;
        }
        return allocation.awaitsVerdict() ? UNPROVEN : SOUND;
    }
}

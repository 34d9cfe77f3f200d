package dev.caravan.api.features.allocations;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.alloc.TaskState;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This class adds the verdicts of the scheduler and consul-sync to the events that a task's agent reported. Those
 * verdicts are stored apart, so that no status report can overwrite them.
 */
final class TaskEventMerger {
    private TaskEventMerger() {}

    /** Null before the first report, as in Nomad. */
    static @Nullable Map<String, TaskState> of(Allocation allocation) {
        if (allocation.taskStates().isEmpty()) {
            return null;
        }
        var states = new LinkedHashMap<>(allocation.withoutServiceVariables().taskStates());
        states.replaceAll((task, state) -> {
            List<TaskEvent> remarks = Stream.concat(verdict(allocation), refusals(allocation, task))
                    .toList();
            return remarks.isEmpty()
                    ? state
                    : state.withEvents(Stream.concat(state.events().stream(), remarks.stream())
                            .sorted(Comparator.comparingLong(TaskEvent::time))
                            .toList());
        });
        return states;
    }

    private static Stream<TaskEvent> verdict(Allocation allocation) {
        DeploymentStatus status = allocation.deploymentStatus();
        return status != null && status.isJudgedUnhealthy() && status.timestamp() != null
                ? Stream.of(TaskEvent.of("Alloc Unhealthy", status.timestamp(), status.reason()))
                : Stream.empty();
    }

    private static Stream<TaskEvent> refusals(Allocation allocation, String task) {
        return allocation.registrations().refusals().stream()
                .filter(it -> it.task() == null || task.equals(it.task()))
                .map(it -> TaskEvent.of(
                        "Service Registration", it.since(), "Service \"" + it.service() + "\": " + it.reason()));
    }
}

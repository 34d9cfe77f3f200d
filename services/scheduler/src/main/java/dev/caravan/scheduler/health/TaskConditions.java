package dev.caravan.scheduler.health;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.job.Lifecycle;
import dev.caravan.model.job.LifecycleHook;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.TaskOutline;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** This class derives health conditions from an allocation's tasks. */
final class TaskConditions {

    private TaskConditions() {}

    /** Returns whether the task is a main task or a sidecar. */
    static boolean isLongLived(TaskOutline task) {
        Lifecycle lifecycle = task.lifecycle();
        return lifecycle == null || (lifecycle.sidecar() && lifecycle.hook() != LifecycleHook.POSTSTOP);
    }

    static List<HealthCondition> of(Allocation allocation, GroupOutline group, FirstSeen firstSeen) {
        var conditions = new ArrayList<HealthCondition>();
        for (TaskOutline task : group.tasks()) {
            Lifecycle lifecycle = task.lifecycle();
            if (lifecycle == null) {
                conditions.add(condition(HealthCondition.Stage.MAIN, task, allocation, firstSeen));
            } else if (lifecycle.hook() != LifecycleHook.POSTSTOP) {
                var stage = lifecycle.hook() == LifecycleHook.PRESTART
                        ? HealthCondition.Stage.PRESTART
                        : HealthCondition.Stage.POSTSTART;
                conditions.add(condition(stage, task, allocation, firstSeen));
            }
        }
        return conditions;
    }

    private static HealthCondition condition(
            HealthCondition.Stage stage, TaskOutline task, Allocation allocation, FirstSeen firstSeen) {
        TaskState state = allocation.taskStates().getOrDefault(task.name(), TaskState.PENDING);
        FirstSeen.Run run = firstSeen.runs().get(task.name());
        boolean runsOnce = !isLongLived(task);
        if (runsOnce && state.state() == TaskState.Phase.DEAD && !state.failed()) {
            return new HealthCondition(stage, Instant.EPOCH, () -> explain(task.name(), "has finished", state));
        }
        if (state.state() != TaskState.Phase.RUNNING || run == null) {
            return new HealthCondition(stage, null, () -> explain(task.name(), "is not running", state));
        }
        if (runsOnce && stage == HealthCondition.Stage.PRESTART) {
            return new HealthCondition(stage, null, () -> explain(task.name(), "has not finished", state));
        }
        return new HealthCondition(
                stage, run.seen(), () -> explain(task.name(), "has not stayed running for min_healthy_time", state));
    }

    /** Returns why the allocation can never be healthy, if that is so. */
    static Optional<String> failure(Allocation allocation) {
        String failed = allocation.taskStates().entrySet().stream()
                .filter(task -> task.getValue().failed())
                .map(task -> explain(task.getKey(), "failed", task.getValue()))
                .sorted()
                .collect(Collectors.joining("; "));
        if (!failed.isEmpty()) {
            return Optional.of(failed);
        }
        return allocation.clientStatus().isTerminal()
                ? Optional.of("the allocation ended: " + AllocationHealth.quoted(allocation.clientDescription()))
                : Optional.empty();
    }

    private static String explain(String task, String fault, TaskState state) {
        String restarts = state.restarts() == 0 ? "" : " (restarts: " + state.restarts() + ")";
        String seen = state.cause()
                .map(event -> "last seen: " + AllocationHealth.quoted(event.type() + ": " + event.displayMessage()))
                .orElse("its node has reported nothing");
        return "task \"" + task + "\" " + fault + restarts + ", " + seen;
    }
}

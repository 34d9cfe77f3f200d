package dev.caravan.agent.alloc.rules;

import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.LifecycleHook;
import dev.caravan.model.job.Task;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The lifecycle rules say which of a group's tasks may start, and when all must stop, by {@code lifecycle} and
 * {@code leader}.
 *
 * @param again the tasks that a joint restart has still to start
 */
public record LifecycleRules(List<Task> tasks, Map<String, TaskState> states, Set<String> again) {
    /** An ending says why a group ends by itself, as the event that its other tasks get. */
    public record Ending(String type, String message) {}

    public static boolean isMain(Task task) {
        return task.lifecycle() == null;
    }

    public static boolean is(Task task, LifecycleHook hook) {
        return task.lifecycle() != null && task.lifecycle().hook() == hook;
    }

    public static boolean isSidecar(Task task) {
        return task.lifecycle() != null && task.lifecycle().sidecar() && !is(task, LifecycleHook.POSTSTOP);
    }

    /** Returns whether exit code 0 means that the task is done, and not that it must be restarted. */
    public static boolean runsToCompletion(Task task, JobType type) {
        return isMain(task) ? type == JobType.BATCH || type == JobType.SYSBATCH : !isSidecar(task);
    }

    public boolean mayStart(Task task) {
        if (is(task, LifecycleHook.POSTSTOP)) {
            return tasks.stream()
                    .filter(each -> !is(each, LifecycleHook.POSTSTOP))
                    .allMatch(this::isDead);
        }
        if (tasks.stream().anyMatch(this::isYetToStop)) {
            return false;
        }
        // The order binds only the first start: a main task restarts though its sidecar is down.
        if (hasStarted(task) || is(task, LifecycleHook.PRESTART)) {
            return true;
        }
        if (isMain(task)) {
            return tasks.stream()
                    .filter(each -> is(each, LifecycleHook.PRESTART))
                    .allMatch(each -> !state(each).failed() && (isSidecar(each) ? hasStarted(each) : isDead(each)));
        }
        return tasks.stream().filter(LifecycleRules::isMain).allMatch(this::hasStarted);
    }

    /** Returns whether those that a joint restart stops before this task have exited. */
    public boolean mayStopForRestart(Task task) {
        return !again.contains(task.name())
                || tasks.stream().noneMatch(each -> stopWave(each) < stopWave(task) && isYetToStop(each));
    }

    public Optional<Ending> ending() {
        for (Task task : tasks) {
            if (state(task).failed()) {
                return Optional.of(new Ending("Sibling Task Failed", "Task's sibling \"" + task.name() + "\" failed"));
            }
        }
        if (tasks.stream().anyMatch(task -> task.leader() && isDead(task))) {
            return Optional.of(new Ending("Leader Task Dead", "Leader Task in Group dead"));
        }
        boolean workDone = tasks.stream()
                .filter(task -> !isSidecar(task) && !is(task, LifecycleHook.POSTSTOP))
                .allMatch(this::isDead);
        return workDone ? Optional.of(new Ending("Main Tasks Dead", "Main tasks in the group died")) : Optional.empty();
    }

    /** The leader task stops first, and sidecars last. Poststop tasks are not stopped: they run afterwards. */
    public List<List<Task>> stopOrder() {
        return tasks.stream()
                .filter(task -> !is(task, LifecycleHook.POSTSTOP))
                .collect(Collectors.groupingBy(LifecycleRules::stopWave, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .toList();
    }

    public boolean isDead(Task task) {
        return state(task).state() == TaskState.Phase.DEAD;
    }

    private static int stopWave(Task task) {
        return task.leader() ? 0 : isSidecar(task) ? 2 : 1;
    }

    private boolean isYetToStop(Task task) {
        return again.contains(task.name()) && state(task).state() == TaskState.Phase.RUNNING;
    }

    private boolean hasStarted(Task task) {
        return state(task).startedAt() != null && !again.contains(task.name());
    }

    private TaskState state(Task task) {
        return states.getOrDefault(task.name(), TaskState.PENDING);
    }
}

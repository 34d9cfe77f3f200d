package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.LifecycleRules;
import dev.caravan.agent.alloc.rules.TaskEvents;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.job.LifecycleHook;
import dev.caravan.model.job.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * An ordered stop ends an allocation in this order: withdrawal of services, the group's delay, each task's delay,
 * signal and kill, and then the poststop tasks.
 */
record OrderedStop(
        AllocState state, ServiceWithdrawal withdrawal, Map<String, TaskRunner> runners, Duration poststopLimit) {
    void run() throws InterruptedException {
        List<List<Task>> waves = state.lifecycle().stopOrder();
        withdraw(waves.stream().flatMap(List::stream).toList());
        for (List<Task> wave : waves) {
            wave.forEach(task -> runnerOf(task).stop());
            state.await(() -> wave.stream().allMatch(state.lifecycle()::isDead));
        }
        limitPoststop();
    }

    /**
     * Ends the tasks' runs in the same order for a shutdown of the host, and leaves the allocation to go on after it.
     * No poststop task starts, and one that runs is ended last.
     */
    void interrupt() throws InterruptedException {
        var waves = new ArrayList<>(state.lifecycle().stopOrder());
        waves.add(poststopTasks());
        withdraw(state.group().tasks());
        for (List<Task> wave : waves) {
            wave.forEach(task -> runnerOf(task).interrupt());
            state.await(() -> wave.stream()
                    .noneMatch(task -> mayBeRunning(task)
                            || state.record().task(task.name()).is(TaskState.Phase.RUNNING)));
        }
    }

    private void withdraw(List<Task> tasks) throws InterruptedException {
        List<Task> running = tasks.stream().filter(this::mayBeRunning).toList();
        if (!running.isEmpty()) {
            withdrawal.awaitRemoval(running, true);
            withdrawal.awaitShutdownDelay(
                    state.group().shutdownDelay(),
                    running,
                    () -> running.stream().noneMatch(this::mayBeRunning));
        }
    }

    private List<Task> poststopTasks() {
        return state.group().tasks().stream()
                .filter(task -> LifecycleRules.is(task, LifecycleHook.POSTSTOP))
                .toList();
    }

    /** A poststop task that hangs would hold the allocation's ports, and its replacement, for ever. */
    private void limitPoststop() throws InterruptedException {
        List<Task> last = poststopTasks();
        if (last.isEmpty() || poststopLimit.isZero()) {
            return;
        }
        // The time is counted from what is recorded, so that a new agent does not start it anew.
        Instant since = state.group().tasks().stream()
                .filter(task -> !last.contains(task))
                .map(task -> state.record().task(task.name()).state())
                .map(TaskState::finishedAt)
                .flatMap(Stream::ofNullable)
                .max(Comparator.naturalOrder())
                .orElseGet(Instant::now);
        Duration left = Duration.between(Instant.now(), since.plus(poststopLimit));
        for (Task task : last) {
            runnerOf(task).awaitCurrent();
        }
        if (!state.await(() -> last.stream().allMatch(state.lifecycle()::isDead), left)) {
            String message = "The poststop task did not end within the node's poststop-timeout of "
                    + TaskEvents.duration(poststopLimit);
            last.stream()
                    .map(this::runnerOf)
                    .filter(runner ->
                            runner.current().filter(run -> run.exit().isDone()).isEmpty())
                    .forEach(runner -> runner.fail(TaskEvents.now("Poststop Timeout", message)));
        }
    }

    private boolean mayBeRunning(Task task) {
        return runnerOf(task).mayBeRunning();
    }

    private TaskRunner runnerOf(Task task) {
        return Objects.requireNonNull(runners.get(task.name()));
    }
}

package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.LifecycleRules;
import dev.caravan.agent.alloc.rules.RestartAttempts;
import dev.caravan.agent.alloc.rules.RestartOrder;
import dev.caravan.agent.alloc.rules.TaskEvents;
import dev.caravan.agent.alloc.rules.TaskProgress;
import dev.caravan.agent.driver.Exit;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.job.LifecycleHook;
import dev.caravan.model.job.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The run outcomes record what follows from an exit or a failed start: a restart, or the task's death. Each is one
 * change of the record, so that a new agent cannot report it twice. The methods return whether that change is on disk.
 */
record RunOutcomes(AllocState state, String name) {
    boolean stopped(Exit exit) {
        return die(it -> it.after(terminated(exit)).after(TaskEvents.now("Killed", "Task successfully killed")));
    }

    /** @param unwatched whether the run ended while there was no agent */
    boolean exited(Exit exit, @Nullable RestartOrder order, boolean unwatched) {
        TaskEvent event = terminated(exit);
        boolean finite = LifecycleRules.runsToCompletion(task(), state.job().type());
        boolean cutShort = order == null && state.record().task(name).signalled();
        if (!isWanted() || (order == null && finite && exit.isSuccess() && !cutShort)) {
            return die(it -> it.after(event));
        }
        boolean byHost = exit.cause() == Exit.Cause.INTERRUPTED || (unwatched && exit.cause() == Exit.Cause.UNKNOWN);
        if (cutShort || byHost || state.isHostStopping()) {
            return runAgain(event, byHost && !unwatched ? task().restartPolicy().delay() : Duration.ZERO);
        }
        if (order != null && !order.counted()) {
            return conclude(event, atOnce(order.reason()));
        }
        return conclude(event, byPolicy());
    }

    void notStarted(TaskEvent why, boolean permanent) {
        conclude(why, permanent ? new RestartAttempts.GiveUp("Error was unrecoverable") : byPolicy());
    }

    void stoppedBeforeStart() {
        die(UnaryOperator.identity());
    }

    boolean isWanted() {
        return LifecycleRules.is(task(), LifecycleHook.POSTSTOP) || !state.isStopWanted();
    }

    /** What the host ends is no failure of the task's, so it spends no attempt. */
    private boolean runAgain(TaskEvent cause, Duration delay) {
        var restart = new RestartAttempts.Restart(delay, attempts(), "The task was interrupted by its host");
        return restart(it -> it.after(cause).restarting(Instant.now(), restart).withAgain(true));
    }

    private boolean restart(UnaryOperator<TaskProgress> change) {
        state.changeTask(name, change);
        state.setWithdrawn(name, false);
        state.report();
        return state.trySave();
    }

    private RestartAttempts.Verdict atOnce(String reason) {
        return new RestartAttempts.Restart(Duration.ZERO, attempts(), reason);
    }

    private RestartAttempts.Verdict byPolicy() {
        return attempts()
                .afterFailure(
                        task().restartPolicy(),
                        Instant.now(),
                        ThreadLocalRandom.current().nextDouble());
    }

    private boolean conclude(TaskEvent cause, RestartAttempts.Verdict verdict) {
        return switch (verdict) {
            case RestartAttempts.GiveUp(String reason) ->
                die(it -> it.after(cause)
                        .after(TaskEvents.now("Not Restarting", reason).withFailsTask(true)));
            case RestartAttempts.Restart restart ->
                restart(it -> it.after(cause).restarting(Instant.now(), restart));
        };
    }

    private boolean die(UnaryOperator<TaskProgress> last) {
        state.changeTask(name, it -> last.apply(it).dead(Instant.now()));
        state.setWithdrawn(name, false);
        // The last death is reported a moment later, with the allocation's end.
        if (!state.record().tasks().values().stream().allMatch(it -> it.is(TaskState.Phase.DEAD))) {
            state.report();
        }
        return state.trySave();
    }

    private static TaskEvent terminated(Exit exit) {
        return TaskEvents.now("Terminated", exit.describe())
                .withExitCode(exit.code())
                .withSignal(exit.signal())
                .withDetails(Map.of(
                        "exit_code", Integer.toString(exit.code()),
                        "signal", Integer.toString(exit.signal()),
                        "oom_killed", Boolean.toString(exit.cause() == Exit.Cause.OUT_OF_MEMORY)));
    }

    private RestartAttempts attempts() {
        return state.record().task(name).attempts();
    }

    private Task task() {
        return state.group().task(name).orElseThrow();
    }
}

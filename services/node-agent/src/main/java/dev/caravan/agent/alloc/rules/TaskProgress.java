package dev.caravan.agent.alloc.rules;

import dev.caravan.agent.report.EventTrimmer;
import dev.caravan.model.alloc.DriverNetwork;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.format.Since;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Task progress is a task's reported state, with what a new agent needs to go on from there.
 *
 * @param run the run that is under way or comes next. Saving it records the intent to launch it
 * @param notBefore the end of a restart's delay
 * @param again whether it has still to start in the order of the lifecycle, after a joint restart or an interruption
 * @param signalled whether the run was sent its {@code kill_signal} and is to run again, so that its exit is no result
 */
@RecordBuilder
public record TaskProgress(
        TaskState state,
        int run,
        RestartAttempts attempts,
        Instant notBefore,
        boolean again,
        @Since(2) boolean signalled)
        implements TaskProgressBuilder.With {

    public static TaskProgress received(Instant now) {
        return new TaskProgress(TaskState.PENDING, 0, new RestartAttempts(now, 0), now, false, false)
                .after(TaskEvent.of("Received", now, "Task received by client"));
    }

    public boolean is(TaskState.Phase phase) {
        return state.state() == phase;
    }

    public TaskProgress after(TaskEvent event) {
        return withState(state.withFailed(state.failed() || event.failsTask())
                .withEvents(EventTrimmer.added(state.events(), event)));
    }

    TaskProgress withEventsWithin(int bytes) {
        return withState(state.withEvents(EventTrimmer.within(state.events(), bytes)));
    }

    /** Adds an event unless it repeats the last, so that a waiting task does not push out its earlier events. */
    public TaskProgress unlessRepeated(TaskEvent event) {
        TaskEvent last = state.events().getLast();
        TaskProgress next = after(event);
        TaskEvent added = next.state.events().getLast();
        return last.type().equals(added.type()) && last.displayMessage().equals(added.displayMessage()) ? this : next;
    }

    public TaskProgress started(Instant now, @Nullable DriverNetwork network) {
        return withState(state.withState(TaskState.Phase.RUNNING)
                        .withStartedAt(now)
                        .withDriverNetwork(network))
                .withAgain(false)
                .after(TaskEvent.of("Started", now, "Task started by client"));
    }

    public TaskProgress restarting(Instant now, RestartAttempts.Restart restart) {
        TaskState next = state.withState(TaskState.Phase.PENDING)
                .withRestarts(state.restarts() + 1)
                .withLastRestart(now)
                .withDriverNetwork(null)
                .withServiceVariables(Map.of());
        return new TaskProgress(next, run + 1, restart.attempts(), now.plus(restart.delay()), again, false)
                .after(TaskEvent.of("Restarting", now, "Task restarting in " + TaskEvents.duration(restart.delay()))
                        .withDetails(Map.of(
                                "restart_reason",
                                restart.reason(),
                                "start_delay",
                                Long.toString(restart.delay().toNanos()))));
    }

    /** Marks the task for a joint restart. A running task is restarted by its runner. */
    public TaskProgress markedForRestart(Instant now) {
        var restart = new RestartAttempts.Restart(Duration.ZERO, attempts, RestartOrder.OF_ALL.reason());
        return (is(TaskState.Phase.DEAD) ? withState(state.withFinishedAt(null)).restarting(now, restart) : this)
                .withAgain(true);
    }

    public TaskProgress dead(Instant now) {
        return withState(state.withState(TaskState.Phase.DEAD)
                        .withFinishedAt(now)
                        .withServiceVariables(Map.of())
                        .withDriverNetwork(null))
                .withAgain(false);
    }
}

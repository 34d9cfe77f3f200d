package dev.caravan.scheduler.world;

import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.alloc.TaskState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** How an image behaves, as a function of when its allocation arrived on its node and the time now. */
public record Program(Tasks tasks, Checks checks, Duration exitTime) {
    public interface Tasks {
        TaskState state(String task, Instant born, Instant now);
    }

    public interface Checks {
        /** Null for no result. */
        CheckResult result(String check, Instant born, Instant now);
    }

    /** The images of the simulation that never turn healthy. */
    static final List<String> BROKEN = List.of("sick", "flaky", "unpullable");

    public static final Program GOOD = new Program(
            (_, born, _) -> running(born, 0),
            (check, born, now) -> now.isBefore(born.plusSeconds(1))
                    ? result(check, CheckStatus.CRITICAL, born)
                    : result(check, CheckStatus.PASSING, born.plusSeconds(1)),
            Duration.ofSeconds(1));

    /** Runs, and never passes a check. */
    public static final Program SICK = GOOD.withChecks((check, born, _) -> result(check, CheckStatus.CRITICAL, born));

    public static final Program UNPULLABLE =
            GOOD.withTasks((_, born, _) -> ended(null, born, true, "Driver Failure", "no such image: harbor:2"));

    public static Program exiting(int afterSeconds, int code) {
        return GOOD.withTasks((_, born, now) -> now.isBefore(born.plusSeconds(afterSeconds))
                ? running(born, 0)
                : ended(born, born.plusSeconds(afterSeconds), code != 0, "Terminated", "Exit Code: " + code));
    }

    /** Exits and is restarted between two reports, so it is never seen down, and its check never notices. */
    public static Program restartingEvery(int seconds) {
        return GOOD.withTasks((_, born, now) -> {
            int restarts = (int) (Duration.between(born, now).toSeconds() / seconds);
            return running(born.plusSeconds((long) restarts * seconds), restarts);
        });
    }

    public static Program sickIfBornAfter(Instant limit) {
        return GOOD.withChecks((check, born, now) ->
                (born.isAfter(limit) ? SICK : GOOD).checks().result(check, born, now));
    }

    /** Whether it is known never to change from this age on. */
    boolean isSteadyAt(Duration age) {
        return age.toSeconds() >= 1
                && tasks.equals(GOOD.tasks)
                && (checks.equals(GOOD.checks) || checks.equals(SICK.checks));
    }

    public Program withTasks(Tasks other) {
        return new Program(other, checks, exitTime);
    }

    public Program withChecks(Checks other) {
        return new Program(tasks, other, exitTime);
    }

    public Program exitingIn(int seconds) {
        return new Program(tasks, checks, Duration.ofSeconds(seconds));
    }

    public static TaskState running(Instant since, int restarts) {
        var started = TaskEvent.of("Started", since, "Task started by client");
        var events =
                restarts == 0 ? List.of(started) : List.of(TaskEvent.of("Terminated", since, "Exit Code: 1"), started);
        return new TaskState(TaskState.Phase.RUNNING, false, restarts, null, since, null, events, true, null, Map.of());
    }

    public static TaskState ended(Instant started, Instant at, boolean failed, String type, String message) {
        var events = List.of(
                TaskEvent.of(type, at, message), TaskEvent.of("Not Restarting", at, "Policy allows no restarts"));
        return new TaskState(TaskState.Phase.DEAD, failed, 0, null, started, at, events, false, null, Map.of());
    }

    public static CheckResult result(String check, CheckStatus status, Instant since) {
        return new CheckResult(
                check.replace("${NOMAD_TASK_NAME}", "main"),
                status,
                since,
                status == CheckStatus.PASSING ? "200 OK" : "404 Not Found");
    }
}

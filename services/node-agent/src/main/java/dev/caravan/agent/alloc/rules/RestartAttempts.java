package dev.caravan.agent.alloc.rules;

import dev.caravan.model.job.RestartMode;
import dev.caravan.model.job.RestartPolicy;
import java.time.Duration;
import java.time.Instant;

/** Restart attempts count the restarts that a task has spent in the present interval of its {@code restart} policy. */
public record RestartAttempts(Instant since, int spent) {
    public sealed interface Verdict {}

    public record Restart(Duration delay, RestartAttempts attempts, String reason) implements Verdict {}

    public record GiveUp(String reason) implements Verdict {}

    /** @param jitter from 0 to 1; it lengthens the delay by up to a quarter, so that tasks do not restart in step */
    public Verdict afterFailure(RestartPolicy policy, Instant now, double jitter) {
        Instant end = since.plus(policy.interval());
        RestartAttempts current = now.isAfter(end) ? new RestartAttempts(now, 0) : this;
        if (current.spent < policy.attempts()) {
            Duration delay = policy.delay().plusMillis((long) (policy.delay().toMillis() * jitter / 4));
            return new Restart(delay, new RestartAttempts(current.since, current.spent + 1), "Restart within policy");
        }
        if (policy.mode() == RestartMode.DELAY) {
            Instant next = current.since.plus(policy.interval());
            return new Restart(
                    Duration.between(now, next),
                    new RestartAttempts(next, 0),
                    "Exceeded allowed attempts, applying a delay");
        }
        return new GiveUp(
                policy.attempts() == 0
                        ? "Policy allows no restarts"
                        : "Exceeded allowed attempts " + policy.attempts() + " in interval "
                                + TaskEvents.duration(policy.interval()) + " and mode is \"fail\"");
    }
}

package dev.caravan.agent.checks;

import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.CheckRestart;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * This rule applies a check's {@code check_restart}. It goes by time, since results are reported when they change and
 * not after each probe.
 */
public record CheckRestartRule(CheckRestart policy, Duration interval) {
    public static Optional<CheckRestartRule> of(Check check) {
        return Optional.ofNullable(check.checkRestart())
                .filter(it -> it.limit() > 0)
                .map(it -> new CheckRestartRule(it, check.interval()));
    }

    public boolean isFailing(CheckStatus status) {
        return status == CheckStatus.CRITICAL || (status == CheckStatus.WARNING && !policy.ignoreWarnings());
    }

    /**
     * With a limit of 3 and an interval of 10 s, the third failure comes 20 s after the first that counts. None counts
     * within the grace, nor before the first probe can have been made: Consul calls a new check critical.
     */
    public Instant due(Instant started, Instant failingSince) {
        Instant first = Collections.max(List.of(failingSince, started.plus(policy.grace()), started.plus(interval)));
        return first.plus(interval.multipliedBy(policy.limit() - 1L));
    }
}

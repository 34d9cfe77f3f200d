package dev.caravan.agent.checks;

import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.job.Check;
import org.jspecify.annotations.Nullable;

/**
 * A result streak gives a check's status under {@code success_before_passing} and its kin, which ask for some results
 * in a row.
 */
record ResultStreak(@Nullable CheckStatus status, int passes, int failures) {
    static final ResultStreak NONE = new ResultStreak(null, 0, 0);

    ResultStreak after(CheckStatus found, Check check) {
        if (found != CheckStatus.CRITICAL) {
            return new ResultStreak(passes + 1 >= check.successBeforePassing() ? found : status, passes + 1, 0);
        }
        int failed = failures + 1;
        if (failed >= check.failuresBeforeCritical()) {
            return new ResultStreak(found, 0, failed);
        }
        boolean warns = status == CheckStatus.PASSING
                && check.failuresBeforeWarning() > 0
                && failed >= check.failuresBeforeWarning();
        return new ResultStreak(warns ? CheckStatus.WARNING : status, 0, failed);
    }
}

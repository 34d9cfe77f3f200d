package dev.caravan.model.node;

import dev.caravan.model.job.JobType;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A drain is an operator's order to empty a node.
 *
 * @param deadline as it was asked for: zero for none, and negative for at once
 * @param forceDeadline when whatever is left is stopped
 */
public record Drain(
        Duration deadline,
        boolean ignoreSystemJobs,
        @Nullable Instant forceDeadline,
        Instant startedAt) {
    public boolean isOverdue(Instant now) {
        // An order to stop at once must not wait for a scheduler whose clock is behind job-api's.
        return deadline.isNegative() || (forceDeadline != null && !now.isBefore(forceDeadline));
    }

    public boolean spares(JobType type) {
        return ignoreSystemJobs && type == JobType.SYSTEM;
    }
}

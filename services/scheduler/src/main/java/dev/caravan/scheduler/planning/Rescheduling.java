package dev.caravan.scheduler.planning;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.RescheduleTracker;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.job.DelayFunction;
import dev.caravan.model.job.ReschedulePolicy;
import dev.caravan.model.json.Nanos;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A rescheduling is what a {@code reschedule} block says of an allocation that failed. */
sealed interface Rescheduling {
    /** These are enough for the delay functions, which look back two. */
    int KEPT_ATTEMPTS = 5;

    /** This keeps a delay that doubles without a {@code max_delay} within what a duration in nanoseconds can hold. */
    Duration LONGEST_DELAY = Duration.ofDays(365);

    record After(Instant failedAt, Duration delay) implements Rescheduling {
        Instant at() {
            return failedAt.plus(delay);
        }
    }

    record Never(String why) implements Rescheduling {}

    static Rescheduling of(Allocation failed, @Nullable ReschedulePolicy policy) {
        Instant failedAt = failedAt(failed);
        if (failed.desiredTransition().forceReschedule()) {
            return new After(failedAt, Duration.ZERO);
        }
        if (policy == null || (!policy.unlimited() && policy.attempts() == 0)) {
            return new Never("its reschedule block allows no attempts");
        }
        long windowStart = Nanos.of(failedAt) - policy.interval().toNanos();
        long recent = attempts(failed).stream()
                .filter(attempt -> attempt.rescheduleTime() > windowStart)
                .count();
        if (!policy.unlimited() && recent >= policy.attempts()) {
            return new Never("it has used all of its " + policy.attempts() + " reschedule attempts");
        }
        return new After(failedAt, delay(policy, attempts(failed), failedAt));
    }

    /** Returns the history that the replacement carries. */
    static RescheduleTracker tracker(
            Allocation failed, @Nullable ReschedulePolicy policy, Duration delay, Instant now) {
        var attempts = new ArrayList<>(attempts(failed));
        attempts.add(new RescheduleTracker.Attempt(Nanos.of(now), failed.id(), failed.nodeId(), delay));
        int kept = Math.max(KEPT_ATTEMPTS, policy == null || policy.unlimited() ? 0 : policy.attempts());
        return new RescheduleTracker(
                List.copyOf(attempts.subList(Math.max(0, attempts.size() - kept), attempts.size())));
    }

    private static Duration delay(ReschedulePolicy policy, List<RescheduleTracker.Attempt> attempts, Instant failedAt) {
        if (attempts.isEmpty() || policy.delayFunction() == DelayFunction.CONSTANT) {
            return policy.delay();
        }
        Duration ceiling = policy.maxDelay().isPositive() ? policy.maxDelay() : LONGEST_DELAY;
        RescheduleTracker.Attempt last = attempts.getLast();
        // An allocation that ran for longer than the longest delay has had a fresh mishap, not the same one again.
        if (Nanos.toInstant(last.rescheduleTime()).plus(ceiling).isBefore(failedAt)) {
            return policy.delay();
        }
        Duration beforeLast = attempts.size() < 2
                ? Duration.ZERO
                : attempts.get(attempts.size() - 2).delay();
        Duration growth = policy.delayFunction() == DelayFunction.EXPONENTIAL
                ? last.delay()
                : beforeLast.compareTo(last.delay()) > 0 ? Duration.ZERO : beforeLast;
        Duration grown = Collections.max(List.of(last.delay().plus(growth), policy.delay()));
        return Collections.min(List.of(grown, ceiling));
    }

    private static List<RescheduleTracker.Attempt> attempts(Allocation allocation) {
        RescheduleTracker tracker = allocation.rescheduleTracker();
        return tracker == null ? List.of() : tracker.events();
    }

    /** The time is by the node's clock, but kept within what the commits show to be possible. */
    private static Instant failedAt(Allocation failed) {
        Instant created = Nanos.toInstant(failed.createTime());
        Instant changed = Nanos.toInstant(failed.modifyTime());
        return failed.taskStates().values().stream()
                .map(TaskState::finishedAt)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .filter(at -> !at.isBefore(created) && !at.isAfter(changed))
                .orElse(changed);
    }
}

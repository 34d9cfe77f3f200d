package dev.caravan.model.alloc;

import dev.caravan.model.job.DisconnectStrategy;
import dev.caravan.model.job.ReschedulePolicy;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A disconnect wait is how long an allocation on a silent node is taken for unknown rather than lost, by its
 * {@code disconnect} block.
 *
 * @param length null for as long as the node stays silent
 * @param replacesMeanwhile whether another allocation may run in its stead during that time
 */
public record DisconnectWait(@Nullable Duration length, boolean replacesMeanwhile) {
    /** Empty if it is lost at once, as one is that was to go anyway, or is only a canary. */
    public static Optional<DisconnectWait> with(Allocation allocation, @Nullable JobOutline job) {
        if (job == null
                || job.createIndex() != allocation.jobCreateIndex()
                || !allocation.isLive()
                || allocation.isCanary()
                || allocation.desiredTransition().migrate()) {
            return Optional.empty();
        }
        return job.group(allocation.taskGroup()).flatMap(DisconnectWait::of);
    }

    private static Optional<DisconnectWait> of(GroupOutline group) {
        DisconnectStrategy rule = group.disconnect();
        if (rule == null) {
            return Optional.empty();
        }
        if (!rule.replace()) {
            return Optional.of(new DisconnectWait(null, false));
        }
        if (rule.stopOnClientAfter().isPositive()) {
            // The agent counts from its last heartbeat, and so has stopped it a whole grace before this runs out.
            return Optional.of(new DisconnectWait(rule.stopOnClientAfter(), false));
        }
        ReschedulePolicy policy = group.reschedulePolicy();
        boolean reschedules = policy != null && (policy.unlimited() || policy.attempts() > 0);
        return rule.lostAfter().isPositive()
                ? Optional.of(new DisconnectWait(rule.lostAfter(), reschedules))
                : Optional.empty();
    }

    /** When it runs out, counted from when the node was found silent. */
    public Optional<Instant> end(Node silent) {
        return Optional.ofNullable(length).map(Instant.ofEpochSecond(silent.statusUpdatedAt())::plus);
    }
}

package dev.caravan.scheduler.deployments;

import dev.caravan.model.id.NodeId;
import dev.caravan.scheduler.liveness.Connectivity;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/**
 * This deadline's clock stands still while Kafka, or the Consul of a node concerned, is known to be away.
 *
 * @param consulNodes the nodes whose Consul the outcome depends on
 */
record PausableDeadline(Instant start, Duration length, Collection<NodeId> consulNodes) {
    /** No commit announces the end of an outage, so the scheduler looks for it this often. */
    static final Duration OUTAGE_POLL = Duration.ofSeconds(1);

    /** Returns when to look again, or empty if the deadline has passed. */
    Optional<Instant> nextLook(Connectivity connectivity, Instant now) {
        Instant end = start.plus(length).plus(connectivity.timeAway(consulNodes, start, now));
        if (end.isAfter(now)) {
            Instant soon = now.plus(OUTAGE_POLL);
            return Optional.of(isInformed(connectivity, now) || end.isAfter(soon) ? end : soon);
        }
        return isInformed(connectivity, now) ? Optional.empty() : Optional.of(now.plus(OUTAGE_POLL));
    }

    /** Returns whether good news would have arrived. */
    boolean isInformed(Connectivity connectivity, Instant now) {
        return connectivity.isCurrent(now)
                && consulNodes.stream().allMatch(node -> connectivity.isConsulCurrent(node, now));
    }

    /** Writes a duration in the form {@code 1m30s}. */
    static String format(Duration duration) {
        return duration.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
    }
}

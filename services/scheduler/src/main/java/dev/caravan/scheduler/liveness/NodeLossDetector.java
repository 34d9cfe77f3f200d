package dev.caravan.scheduler.liveness;

import dev.caravan.events.status.Heartbeat;
import dev.caravan.model.node.Node;
import dev.caravan.scheduler.fleet.FleetHost;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** This detector decides which silent nodes are down. */
public final class NodeLossDetector {
    /** So many nodes falling silent together is more likely a fault of the network than of the nodes. */
    private static final int BRAKE_AT = 3;

    private static final Duration BRAKE_PAUSE = Duration.ofSeconds(10);

    private final Duration grace;
    private @Nullable Instant brakedUntil;

    public NodeLossDetector(Duration grace) {
        this.grace = grace;
    }

    /**
     * Returns the nodes to mark down now. Under the brake it waits one pause, and then gives up a tenth of the silent
     * nodes, or at least one, after each further pause.
     */
    public List<Node> overdue(Collection<FleetHost> hosts, Connectivity connectivity, Instant now) {
        // Heartbeats are not in step, so of nodes cut off together some reach the limit a little later.
        Duration nearly = grace.minus(Heartbeat.INTERVAL.multipliedBy(2));
        Duration suspect = Collections.max(List.of(nearly, grace.dividedBy(2)));
        List<Node> silent = hosts.stream()
                .map(FleetHost::node)
                .filter(node -> !node.status().isSilent()
                        && connectivity.silence(node.id(), now).compareTo(suspect) > 0)
                .toList();
        List<Node> overdue = silent.stream()
                .filter(node -> connectivity.silence(node.id(), now).compareTo(grace) > 0)
                .toList();
        if (overdue.isEmpty() || (brakedUntil == null && silent.size() < BRAKE_AT)) {
            brakedUntil = null;
            return overdue;
        }
        if (brakedUntil != null && now.isBefore(brakedUntil)) {
            return List.of();
        }
        int allowed = brakedUntil == null ? 0 : Math.max(1, overdue.size() / 10);
        brakedUntil = now.plus(BRAKE_PAUSE);
        return overdue.subList(0, allowed);
    }

    public String description() {
        return "Node heartbeat missed: nothing was heard for " + grace.toSeconds() + "s";
    }
}

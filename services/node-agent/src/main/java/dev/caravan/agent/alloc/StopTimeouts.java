package dev.caravan.agent.alloc;

import java.time.Duration;
import java.util.Optional;

/**
 * The stop timeouts say how long an allocation's stop waits.
 *
 * @param deregistration for Consul to confirm that its services are gone
 * @param poststop for its poststop tasks; zero for no limit
 * @param longestKill the most that a task's {@code kill_timeout} counts for
 */
public record StopTimeouts(Duration deregistration, Duration poststop, Optional<Duration> longestKill) {
    Duration kill(Duration asked) {
        return longestKill.filter(most -> most.compareTo(asked) < 0).orElse(asked);
    }
}

package dev.caravan.agent.alloc;

import java.time.Duration;

/**
 * The stop timeouts say how long an allocation's stop waits.
 *
 * @param deregistration for Consul to confirm that its services are gone
 * @param poststop for its poststop tasks; zero for no limit
 */
public record StopTimeouts(Duration deregistration, Duration poststop) {}

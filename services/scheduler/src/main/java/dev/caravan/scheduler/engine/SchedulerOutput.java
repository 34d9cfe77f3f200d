package dev.caravan.scheduler.engine;

import dev.caravan.events.plan.Plan;
import dev.caravan.events.status.Heartbeat;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler's output says what its caller is to do.
 *
 * @param plans the plans to send, in this order
 * @param probe a probe to send to the heartbeats topic
 * @param wantsSnapshot true once, and again only if the fetch is reported to have failed
 * @param problems what is worth a line in the log
 * @param wakeAt when to call again if nothing arrives before
 */
public record SchedulerOutput(
        List<Plan> plans,
        Heartbeat.@Nullable Probe probe,
        boolean wantsSnapshot,
        List<Problem> problems,
        Instant wakeAt) {
    public record Problem(String message, @Nullable RuntimeException cause) {}
}

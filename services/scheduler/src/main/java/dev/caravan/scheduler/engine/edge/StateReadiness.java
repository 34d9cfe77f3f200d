package dev.caravan.scheduler.engine.edge;

import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/**
 * This check calls the scheduler ready once it holds the cluster's state. An upgrade stops the active scheduler once
 * its standby is ready, and a large cluster takes seconds to read.
 */
@Readiness
@Singleton
class StateReadiness implements HealthCheck {
    private final SchedulerLoop loop;

    StateReadiness(SchedulerLoop loop) {
        this.loop = loop;
    }

    @Override
    public HealthCheckResponse call() {
        var answer = HealthCheckResponse.named("state");
        return (loop.isFollowing() ? answer.up() : answer.down().withData("snapshot", "not yet read from job-api"))
                .build();
    }
}

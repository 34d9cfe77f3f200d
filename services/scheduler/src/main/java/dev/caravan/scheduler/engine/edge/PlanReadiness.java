package dev.caravan.scheduler.engine.edge;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** This check, and its meter, show that job-api decides none of the scheduler's plans, so that nothing is placed. */
@Readiness
@Singleton
class PlanReadiness implements HealthCheck {
    private static final Duration STALLED = Duration.ofSeconds(15);

    private final SchedulerLoop loop;

    PlanReadiness(SchedulerLoop loop) {
        this.loop = loop;
    }

    void measure(@Observes StartupEvent started, MeterRegistry meters) {
        Gauge.builder("caravan.scheduler.plan.wait", () -> loop.planWait().toMillis() / 1000.0)
                .baseUnit("seconds")
                .description("How long plans have been under way with none of them decided")
                .register(meters);
    }

    @Override
    public HealthCheckResponse call() {
        Duration waited = loop.planWait();
        var answer = HealthCheckResponse.named("plans");
        return (waited.compareTo(STALLED) < 0
                        ? answer.up()
                        : answer.down()
                                .withData("stalled", "job-api has decided no plan for " + waited.toSeconds() + " s"))
                .build();
    }
}

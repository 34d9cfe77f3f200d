package dev.caravan.model.job;

import dev.caravan.model.job.declare.Spelled;

/** A health check mode says what an allocation must show to count as healthy. */
public enum HealthCheckMode implements Spelled {
    CHECKS,
    TASK_STATES,
    MANUAL;

    @Override
    public String toString() {
        return text();
    }
}

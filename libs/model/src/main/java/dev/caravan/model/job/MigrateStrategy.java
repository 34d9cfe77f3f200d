package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Range;
import java.time.Duration;

/** A {@code migrate} block says how allocations leave a draining node. */
public record MigrateStrategy(
        @Default("1") @Range int maxParallel,
        @Default("checks") HealthCheckMode healthCheck,
        @Default("10s") Duration minHealthyTime,
        @Default("5m") Duration healthyDeadline) {}

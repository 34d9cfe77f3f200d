package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Range;
import java.time.Duration;

/**
 * An update strategy says how a new version replaces the old. With a {@code maxParallel} of 0 there is no deployment.
 */
public record UpdateStrategy(
        @Default("30s") Duration stagger,
        @Default("1") @Range int maxParallel,
        @Default("checks") HealthCheckMode healthCheck,
        @Default("10s") Duration minHealthyTime,
        @Default("5m") Duration healthyDeadline,
        @Default("10m") Duration progressDeadline,
        @Range @Default("0") int canary,
        @Default("false") boolean autoRevert,
        @Default("false") boolean autoPromote) {}

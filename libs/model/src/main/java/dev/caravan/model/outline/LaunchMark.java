package dev.caravan.model.outline;

import dev.caravan.model.id.JobKey;
import java.time.Instant;

/**
 * A launch mark says how far a periodic job's schedule has been dealt with: every launch up to {@code until} was made
 * or skipped.
 */
public record LaunchMark(JobKey job, Instant until) {}

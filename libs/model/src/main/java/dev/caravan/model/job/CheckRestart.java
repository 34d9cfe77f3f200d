package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Range;
import java.time.Duration;

/**
 * A {@code check_restart} block restarts a task after {@code limit} failed checks in a row. A limit of 0 turns that
 * off.
 */
public record CheckRestart(@Range int limit, @Default("1s") Duration grace, boolean ignoreWarnings) {}

package dev.caravan.workload;

import dev.caravan.model.id.CheckKey;
import dev.caravan.model.job.Check;

/**
 * A resolved check has its variables filled in and its address chosen.
 *
 * @param declared as written: its interval, timeout, thresholds, {@code initial_status} and {@code check_restart}
 */
public record ResolvedCheck(CheckKey key, CheckId id, String name, String notes, Probe probe, Check declared) {}

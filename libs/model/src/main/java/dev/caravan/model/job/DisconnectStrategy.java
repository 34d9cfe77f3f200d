package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Tristate;
import java.time.Duration;

/**
 * A {@code disconnect} block says what happens to a group's allocations when their node goes silent. A zero duration is
 * unset.
 */
public record DisconnectStrategy(
        @Tristate Duration lostAfter,
        @Tristate Duration stopOnClientAfter,
        @Default("true") boolean replace,
        @Default("best_score") Reconcile reconcile) {}

package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Range;

/** A {@code weights} block gives a service's weight in DNS answers, by health. */
public record Weights(
        @Default("1") @Range(max = 65_535) int passing,
        @Default("1") @Range(max = 65_535) int warning) {}

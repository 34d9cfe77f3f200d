package dev.caravan.model.job;

import dev.caravan.model.job.declare.Label;
import dev.caravan.model.job.declare.Range;

/** A spread target is the share of allocations wanted for one value of a spread attribute. */
public record SpreadTarget(
        @Label String value, @Range(max = 100) int percent) {}

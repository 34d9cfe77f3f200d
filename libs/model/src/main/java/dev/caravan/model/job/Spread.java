package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.Range;
import java.util.List;

/** A spread is a preference for spreading allocations over an attribute's values: evenly, unless there are targets. */
public record Spread(
        String attribute,
        @Default("50") @Range(min = 1, max = 100) int weight,
        @Hcl("target") List<SpreadTarget> spreadTarget) {}

package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.Range;

/** An affinity is a preference for or, with a negative weight, against nodes that meet a condition. */
public record Affinity(
        @Hcl("attribute") String lTarget,
        @Hcl("value") String rTarget,
        @Hcl("operator") String operand,
        @Default("50") @Range(min = -100, max = 100) int weight) {}

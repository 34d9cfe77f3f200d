package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.Label;
import dev.caravan.model.job.declare.Range;
import java.util.List;

/** A {@code device} block is a request for devices, such as GPUs. */
public record Device(
        @Label String name,
        @Default("1") @Range int count,
        @Hcl("constraint") List<Constraint> constraints,
        @Hcl("affinity") List<Affinity> affinities) {}

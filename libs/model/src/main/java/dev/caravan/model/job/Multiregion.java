package dev.caravan.model.job;

import dev.caravan.model.job.declare.Hcl;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code multiregion} block deploys a job to several regions. */
public record Multiregion(
        @Nullable MultiregionStrategy strategy,
        @Hcl("region") List<MultiregionRegion> regions) {}

package dev.caravan.model.job;

import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.Label;
import dev.caravan.model.job.declare.Range;

/**
 * A {@code port} block asks for a labelled port. {@code value} is 0 if it is dynamic. {@code to} is the port inside the
 * task: 0 is unset, and -1 is the host's.
 */
public record Port(
        @Label String label,
        @Hcl("static") @Range(max = 65_535) int value,
        @Range(min = -1, max = 65_535) int to,
        String hostNetwork,
        boolean ignoreCollision) {}

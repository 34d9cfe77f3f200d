package dev.caravan.model.job;

import dev.caravan.model.job.declare.Hcl;

/**
 * A constraint is a condition that a node must meet. Shorthands such as {@code distinct_hosts = true} are already spelt
 * out.
 */
public record Constraint(
        @Hcl("attribute") String lTarget,
        @Hcl("value") String rTarget,
        @Hcl("operator") String operand) {}

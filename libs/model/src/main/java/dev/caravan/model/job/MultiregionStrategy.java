package dev.caravan.model.job;

import dev.caravan.model.format.Default;

/** A {@code strategy} block says how a deployment moves from region to region. */
public record MultiregionStrategy(@Default("0") int maxParallel, String onFailure) {}

package dev.caravan.e2e.architecture.broken.hcl;

import dev.caravan.e2e.architecture.broken.model.UsesAService;

/** This class is a planted breach. */
public record KnowsOfJobs(UsesAService model) {}

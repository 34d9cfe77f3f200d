package dev.caravan.e2e.architecture.broken.api.plumbing;

import dev.caravan.e2e.architecture.broken.api.features.jobs.Feature;

/** This class is a planted breach. */
public record PlumbingUsesAFeature(Feature used) {}

package dev.caravan.e2e.architecture.broken.api.features.jobs;

/** A feature lies above every other layer. */
public record Feature() {}

package dev.caravan.e2e.architecture.broken.model;

import dev.caravan.e2e.architecture.broken.api.CoreUsesKafka;

/** This class is a planted breach. */
public record UsesAService(CoreUsesKafka service) {}

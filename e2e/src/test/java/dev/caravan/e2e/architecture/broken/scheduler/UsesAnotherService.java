package dev.caravan.e2e.architecture.broken.scheduler;

import dev.caravan.e2e.architecture.broken.api.CoreUsesKafka;

/** This class is a planted breach. */
public record UsesAnotherService(CoreUsesKafka other) {}

package dev.caravan.e2e.architecture.broken.api.config;

import dev.caravan.e2e.architecture.broken.api.store.StoreUsesPlumbing;

/** This class is a planted breach. */
public record ConfigUsesTheStore(StoreUsesPlumbing used) {}

package dev.caravan.e2e.architecture.broken.api.features.nodes;

import dev.caravan.e2e.architecture.broken.api.store.StoreUsesPlumbing;

/** A feature may use a lower layer. */
public record FeatureUsesTheStore(StoreUsesPlumbing used) {}

package dev.caravan.e2e.architecture.broken.api.store;

import dev.caravan.e2e.architecture.broken.api.plumbing.PlumbingUsesAFeature;

/** This class is a planted breach. */
public record StoreUsesPlumbing(PlumbingUsesAFeature used) {}

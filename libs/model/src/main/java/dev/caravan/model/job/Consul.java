package dev.caravan.model.job;

import dev.caravan.model.format.Default;

/** A {@code consul} block says which Consul a group or task uses. */
public record Consul(String namespace, @Default("default") String cluster, String partition) {}

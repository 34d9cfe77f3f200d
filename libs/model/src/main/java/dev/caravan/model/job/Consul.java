package dev.caravan.model.job;

import dev.caravan.model.format.Default;

/** Which Consul a group or task uses. */
public record Consul(String namespace, @Default("default") String cluster, String partition) {}

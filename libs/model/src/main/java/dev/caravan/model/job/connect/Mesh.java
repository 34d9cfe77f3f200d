package dev.caravan.model.job.connect;

/** A {@code mesh} block asks for a gateway between datacenters. It has no settings. */
public record Mesh() {}

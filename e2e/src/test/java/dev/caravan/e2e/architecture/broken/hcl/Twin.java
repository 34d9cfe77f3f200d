package dev.caravan.e2e.architecture.broken.hcl;

/** This class is a planted breach. */
public record Twin() {}

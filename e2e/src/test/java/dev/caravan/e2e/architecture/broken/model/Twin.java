package dev.caravan.e2e.architecture.broken.model;

/** This class is a planted breach. */
public record Twin() {}

package dev.caravan.model.node;

import java.time.Instant;

/** A node event is one entry of a node's history. */
public record NodeEvent(String message, String subsystem, Instant timestamp) {}

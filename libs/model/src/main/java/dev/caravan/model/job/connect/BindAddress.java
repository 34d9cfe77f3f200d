package dev.caravan.model.job.connect;

import dev.caravan.model.job.declare.Label;
import dev.caravan.model.job.declare.Range;

/** A bind address is an address that a gateway listens on. */
public record BindAddress(
        @Label String name,
        String address,
        @Range(min = -1, max = 65_535) int port) {}

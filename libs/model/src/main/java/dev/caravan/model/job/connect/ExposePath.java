package dev.caravan.model.job.connect;

import dev.caravan.model.job.declare.Range;

/** A {@code path} block is one path that a proxy serves outside the mesh. */
public record ExposePath(
        String path, String protocol, @Range(max = 65_535) int localPathPort, String listenerPort) {}

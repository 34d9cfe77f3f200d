package dev.caravan.model.job;

import dev.caravan.model.job.declare.Label;
import java.util.Map;

/** A {@code secret} block names a secret fetched for a task. */
public record Secret(
        @Label String name, String provider, String path, Map<String, Object> config, Map<String, String> env) {}

package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Range;
import dev.caravan.model.job.declare.Tristate;
import java.util.Map;

/** A {@code scaling} block holds the bounds of a group's count or of a task's resource, and an autoscaler's policy. */
public record Scaling(
        @Range @Tristate int min,
        @Range @Tristate int max,
        @Default("true") boolean enabled,
        String type,
        Map<String, Object> policy) {}

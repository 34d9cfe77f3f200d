package dev.caravan.model.job;

import dev.caravan.model.job.declare.Required;

/** A {@code lifecycle} block makes a task run before, beside or after the main ones. */
public record Lifecycle(@Required LifecycleHook hook, boolean sidecar) {}

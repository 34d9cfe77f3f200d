package dev.caravan.model.job;

import dev.caravan.model.job.declare.Spelled;

/** A lifecycle hook says when a task runs, relative to its group's main tasks. */
public enum LifecycleHook implements Spelled {
    PRESTART,
    POSTSTART,
    POSTSTOP;

    @Override
    public String toString() {
        return text();
    }
}

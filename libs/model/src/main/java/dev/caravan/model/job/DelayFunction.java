package dev.caravan.model.job;

import dev.caravan.model.job.declare.Spelled;

/** A delay function says how the wait grows from one reschedule to the next. */
public enum DelayFunction implements Spelled {
    CONSTANT,
    EXPONENTIAL,
    FIBONACCI;

    @Override
    public String toString() {
        return text();
    }
}

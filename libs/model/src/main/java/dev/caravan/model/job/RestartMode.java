package dev.caravan.model.job;

import dev.caravan.model.job.declare.Spelled;

/** A restart mode says what happens once a task has used up its restarts for the interval. */
public enum RestartMode implements Spelled {
    FAIL,
    DELAY;

    @Override
    public String toString() {
        return text();
    }
}

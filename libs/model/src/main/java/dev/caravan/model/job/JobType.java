package dev.caravan.model.job;

import dev.caravan.model.job.declare.Spelled;

/** A job's type decides how many allocations a group gets, and whether they are meant to end. */
public enum JobType implements Spelled {
    SERVICE,
    BATCH,
    SYSTEM,
    SYSBATCH;

    @Override
    public String toString() {
        return text();
    }
}

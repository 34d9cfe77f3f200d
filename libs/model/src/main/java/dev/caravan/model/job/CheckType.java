package dev.caravan.model.job;

import dev.caravan.model.job.declare.Spelled;

/** A check type says how a check probes its service. */
public enum CheckType implements Spelled {
    HTTP,
    TCP,
    GRPC,
    SCRIPT;

    @Override
    public String toString() {
        return text();
    }
}

package dev.caravan.model.job;

import dev.caravan.model.job.declare.Spelled;

/** A provider is the catalog that a service is registered in. */
public enum Provider implements Spelled {
    CONSUL,
    NOMAD;

    @Override
    public String toString() {
        return text();
    }
}

package dev.caravan.model.job;

import dev.caravan.model.job.declare.Spelled;

/** An address mode says whose address a service or a check uses. */
public enum AddressMode implements Spelled {
    AUTO,
    HOST,
    DRIVER,
    ALLOC,
    ALLOC_IPV6;

    @Override
    public String toString() {
        return text();
    }
}

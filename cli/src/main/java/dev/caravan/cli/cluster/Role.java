package dev.caravan.cli.cluster;

import java.util.Locale;

/** A role says which program a part of a cluster runs. */
public enum Role {
    POSTGRES,
    KAFKA,
    CONSUL,
    JOB_API,
    SCHEDULER,
    CONSUL_SYNC,
    NODE_AGENT;

    /** Whether it is one of Caravan's own four. */
    public boolean isService() {
        return this != POSTGRES && this != KAFKA && this != CONSUL;
    }

    /** A service's label, such as {@code job-api}, is the name of its module too. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

package dev.caravan.agent.mesh;

import java.util.Optional;

/** A proxy inspector learns from one run of a proxy what its listening ports do not show. One thread uses it. */
interface ProxyInspector {
    /**
     * Staleness is why a proxy's configuration is taken to be out of date.
     *
     * @param mayRestart false if a new process might get no configuration at all
     */
    record Staleness(String reason, boolean mayRestart) {}

    /** This is the inspector of a proxy that cannot be asked. */
    ProxyInspector NONE = new ProxyInspector() {};

    /** Returns whether the proxy has opened every listener that Consul gave it, so that any other was left out. */
    default boolean hasAllListeners() throws InterruptedException {
        return false;
    }

    default Optional<Staleness> staleness() throws InterruptedException {
        return Optional.empty();
    }
}

package dev.caravan.model.job;

import dev.caravan.model.job.declare.Spelled;

/** The setting {@code on_update} says how a check counts towards an allocation's health in a deployment. */
public enum OnUpdate implements Spelled {
    REQUIRE_HEALTHY,
    IGNORE_WARNINGS,
    IGNORE;

    @Override
    public String toString() {
        return text();
    }
}

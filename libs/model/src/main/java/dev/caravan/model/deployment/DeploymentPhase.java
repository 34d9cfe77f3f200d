package dev.caravan.model.deployment;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A deployment's phase says how far a deployment has come. */
public enum DeploymentPhase {
    @JsonProperty("running")
    RUNNING,
    @JsonProperty("paused")
    PAUSED,
    @JsonProperty("successful")
    SUCCESSFUL,
    @JsonProperty("failed")
    FAILED,
    @JsonProperty("cancelled")
    CANCELLED;

    public boolean isActive() {
        return this == RUNNING || this == PAUSED;
    }
}

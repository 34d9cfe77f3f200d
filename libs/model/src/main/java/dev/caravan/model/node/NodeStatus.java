package dev.caravan.model.node;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A node's status says whether a node's agent is heard from. */
public enum NodeStatus {
    @JsonProperty("initializing")
    INITIALIZING,
    @JsonProperty("ready")
    READY,
    @JsonProperty("down")
    DOWN,
    /** Silent, with allocations whose {@code disconnect} block waits for it. */
    @JsonProperty("disconnected")
    DISCONNECTED;

    public boolean isSilent() {
        return this == DOWN || this == DISCONNECTED;
    }
}

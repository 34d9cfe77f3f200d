package dev.caravan.model.alloc;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The client status is what was last known of an allocation. A terminal status is final. */
public enum ClientStatus {
    @JsonProperty("pending")
    PENDING,
    @JsonProperty("running")
    RUNNING,
    @JsonProperty("complete")
    COMPLETE,
    @JsonProperty("failed")
    FAILED,
    @JsonProperty("lost")
    LOST,
    @JsonProperty("unknown")
    UNKNOWN;

    public boolean isTerminal() {
        return this == COMPLETE || this == FAILED || this == LOST;
    }
}

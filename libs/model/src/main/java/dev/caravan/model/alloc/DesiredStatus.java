package dev.caravan.model.alloc;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The desired status is what the cluster wants of an allocation. */
public enum DesiredStatus {
    @JsonProperty("run")
    RUN,
    @JsonProperty("stop")
    STOP,
    @JsonProperty("evict")
    EVICT
}

package dev.caravan.model.alloc;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A check status is a check's state, in Consul's words. */
public enum CheckStatus {
    @JsonProperty("passing")
    PASSING,
    @JsonProperty("warning")
    WARNING,
    @JsonProperty("critical")
    CRITICAL
}

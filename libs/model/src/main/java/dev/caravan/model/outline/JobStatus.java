package dev.caravan.model.outline;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A job's status follows from a job's allocations and evaluations. */
public enum JobStatus {
    @JsonProperty("pending")
    PENDING,
    @JsonProperty("running")
    RUNNING,
    @JsonProperty("dead")
    DEAD
}

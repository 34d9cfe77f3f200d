package dev.caravan.model.node;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.Map;

/**
 * This record says how a node's latest drain went.
 *
 * @param meta the operator's notes
 */
public record LastDrain(Instant startedAt, Instant updatedAt, Status status, Map<String, String> meta) {
    public enum Status {
        @JsonProperty("draining")
        DRAINING,
        @JsonProperty("complete")
        COMPLETE,
        @JsonProperty("canceled")
        CANCELED
    }
}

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
    /**
     * A drain that an agent began as its host shut down has this key in its meta, until the host is back or an operator
     * has taken over. Its value is the eligibility that the node then gets.
     */
    public static final String AFTER_SHUTDOWN = "after_shutdown";

    public enum Status {
        @JsonProperty("draining")
        DRAINING,
        @JsonProperty("complete")
        COMPLETE,
        @JsonProperty("canceled")
        CANCELED
    }
}

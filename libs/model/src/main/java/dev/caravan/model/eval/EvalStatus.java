package dev.caravan.model.eval;

import com.fasterxml.jackson.annotation.JsonProperty;

/** An evaluation's status says how far an evaluation has come. */
public enum EvalStatus {
    @JsonProperty("pending")
    PENDING,
    @JsonProperty("blocked")
    BLOCKED,
    @JsonProperty("complete")
    COMPLETE,
    @JsonProperty("failed")
    FAILED,
    @JsonProperty("canceled")
    CANCELED;

    public boolean isTerminal() {
        return this != PENDING && this != BLOCKED;
    }
}

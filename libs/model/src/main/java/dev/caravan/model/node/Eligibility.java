package dev.caravan.model.node;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Eligibility says whether a node takes new allocations. */
public enum Eligibility {
    @JsonProperty("eligible")
    ELIGIBLE,
    @JsonProperty("ineligible")
    INELIGIBLE
}

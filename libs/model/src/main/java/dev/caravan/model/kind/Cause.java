package dev.caravan.model.kind;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.model.format.Since;
import dev.caravan.model.json.Json;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** A cause says why a record changed. Its name in JSON is the type of the event. */
public enum Cause {
    @JsonProperty("JobRegistered")
    JOB_REGISTERED,
    @JsonProperty("JobDeregistered")
    JOB_DEREGISTERED,
    @JsonProperty("JobStabilityUpdated")
    JOB_STABILITY,
    @JsonProperty("EvaluationUpdated")
    EVALUATION_UPDATED,
    @JsonProperty("PlanResult")
    PLAN_RESULT,
    @JsonProperty("AllocationUpdated")
    ALLOCATION_UPDATED,
    @JsonProperty("AllocationUpdateDesiredStatus")
    ALLOCATION_DESIRED,
    @JsonProperty("DeploymentStatusUpdate")
    DEPLOYMENT_STATUS,
    @JsonProperty("DeploymentPromotion")
    DEPLOYMENT_PROMOTION,
    @JsonProperty("DeploymentAllocHealth")
    DEPLOYMENT_HEALTH,
    @JsonProperty("NodeRegistration")
    NODE_REGISTRATION,
    @JsonProperty("NodeStreamEvent")
    NODE_EVENT,
    @JsonProperty("NodeEligibility")
    NODE_ELIGIBILITY,
    @JsonProperty("NodeDrain")
    NODE_DRAIN,
    @Since(2)
    @JsonProperty("NodeRevoked")
    NODE_REVOKED,
    @JsonProperty("SchedulerConfigurationUpdated")
    SCHEDULER_CONFIG,
    @Since(2)
    @JsonProperty("FormatLevelRaised")
    FORMAT_RAISED,
    /** The record was finished, and moved from the live state to history. */
    @JsonProperty("GarbageCollected")
    COLLECTED,
    /** The cause of changes that are not published. */
    @JsonProperty("Internal")
    INTERNAL;

    private static final Map<Cause, String> EVENT_TYPES = Arrays.stream(values())
            .collect(Collectors.toUnmodifiableMap(it -> it, it -> Json.MAPPER.convertValue(it, String.class)));

    public String eventType() {
        return Objects.requireNonNull(EVENT_TYPES.get(this));
    }
}

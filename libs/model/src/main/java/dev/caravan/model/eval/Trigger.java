package dev.caravan.model.eval;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A trigger is what caused an evaluation. */
public enum Trigger {
    @JsonProperty("job-register")
    JOB_REGISTER,
    @JsonProperty("job-deregister")
    JOB_DEREGISTER,
    @JsonProperty("job-scaling")
    JOB_SCALING,
    @JsonProperty("periodic-job")
    PERIODIC_JOB,
    @JsonProperty("node-update")
    NODE_UPDATE,
    @JsonProperty("node-drain")
    NODE_DRAIN,
    @JsonProperty("alloc-stop")
    ALLOC_STOP,
    @JsonProperty("alloc-failure")
    ALLOC_FAILURE,
    @JsonProperty("queued-allocs")
    QUEUED_ALLOCS,
    @JsonProperty("deployment-watcher")
    DEPLOYMENT_WATCHER,
    @JsonProperty("preemption")
    PREEMPTION,
    @JsonProperty("reconnect")
    RECONNECT
}

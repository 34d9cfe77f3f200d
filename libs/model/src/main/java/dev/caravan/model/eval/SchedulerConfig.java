package dev.caravan.model.eval;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.model.job.JobType;

/**
 * The scheduler's configuration holds the operator's choices of how the whole cluster is scheduled.
 *
 * @param memoryOversubscriptionEnabled whether new allocations are given their {@code memory_max}
 */
public record SchedulerConfig(
        Algorithm schedulerAlgorithm,
        Preemption preemptionConfig,
        boolean memoryOversubscriptionEnabled,
        long createIndex,
        long modifyIndex) {
    public static final String KEY = "scheduler";
    public static final SchedulerConfig DEFAULT =
            new SchedulerConfig(Algorithm.BINPACK, new Preemption(true, false, false, false), true, 0, 0);

    public enum Algorithm {
        @JsonProperty("binpack")
        BINPACK,
        @JsonProperty("spread")
        SPREAD
    }

    /** Which types of job may evict others. */
    public record Preemption(
            boolean systemSchedulerEnabled,
            boolean sysBatchSchedulerEnabled,
            boolean batchSchedulerEnabled,
            boolean serviceSchedulerEnabled) {
        public boolean isEnabledFor(JobType type) {
            return switch (type) {
                case SYSTEM -> systemSchedulerEnabled;
                case SYSBATCH -> sysBatchSchedulerEnabled;
                case BATCH -> batchSchedulerEnabled;
                case SERVICE -> serviceSchedulerEnabled;
            };
        }
    }
}

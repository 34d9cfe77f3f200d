package dev.caravan.model.eval;

import dev.caravan.model.alloc.AllocMetrics;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.job.JobType;
import dev.caravan.model.outline.JobOutline;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An evaluation is a request to compare a job with what runs, and the outcome.
 *
 * @param failedTgAllocs for each group that could not be placed whole, why
 * @param queuedAllocations for each group, how many allocations are still wanted
 * @param waitUntil a pending evaluation is left alone until then
 */
@RecordBuilder
public record Evaluation(
        EvalId id,
        String namespace,
        String jobId,
        JobType type,
        int priority,
        Trigger triggeredBy,
        long jobModifyIndex,
        @Nullable NodeId nodeId,
        @Nullable DeploymentId deploymentId,
        EvalStatus status,
        String statusDescription,
        @Nullable Instant waitUntil,
        @Nullable EvalId previousEval,
        @Nullable EvalId nextEval,
        @Nullable EvalId blockedEval,
        Map<String, AllocMetrics> failedTgAllocs,
        Map<String, Integer> queuedAllocations,
        long snapshotIndex,
        long createIndex,
        long modifyIndex,
        long createTime,
        long modifyTime)
        implements EvaluationBuilder.With {

    /** The commit fills in the indexes and times. */
    public static Evaluation pending(EvalId id, JobOutline job, Trigger trigger) {
        return EvaluationBuilder.builder()
                .id(id)
                .namespace(job.namespace())
                .jobId(job.id())
                .type(job.type())
                .priority(job.priority())
                .triggeredBy(trigger)
                .jobModifyIndex(job.jobModifyIndex())
                .status(EvalStatus.PENDING)
                .statusDescription("")
                .failedTgAllocs(Map.of())
                .queuedAllocations(Map.of())
                .build();
    }

    public JobKey jobKey() {
        return new JobKey(namespace, jobId);
    }
}

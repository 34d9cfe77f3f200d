package dev.caravan.model.deployment;

import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.JobKey;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;

/** A deployment is the rollout of one version of a job. */
@RecordBuilder
public record Deployment(
        DeploymentId id,
        String namespace,
        String jobId,
        long jobVersion,
        long jobModifyIndex,
        long jobCreateIndex,
        DeploymentPhase status,
        String statusDescription,
        Map<String, GroupRollout> taskGroups,
        long createIndex,
        long modifyIndex,
        long createTime,
        long modifyTime)
        implements DeploymentBuilder.With {

    public JobKey jobKey() {
        return new JobKey(namespace, jobId);
    }
}

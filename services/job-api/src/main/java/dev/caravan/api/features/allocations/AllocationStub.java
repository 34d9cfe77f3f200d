package dev.caravan.api.features.allocations;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.alloc.DesiredTransition;
import dev.caravan.model.alloc.RescheduleTracker;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.job.JobType;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An allocation stub is a row of a list of allocations. */
public record AllocationStub(
        AllocId id,
        EvalId evalId,
        String name,
        String namespace,
        NodeId nodeId,
        String nodeName,
        String jobId,
        JobType jobType,
        long jobVersion,
        String taskGroup,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable AllocatedResources allocatedResources,
        DesiredStatus desiredStatus,
        String desiredDescription,
        DesiredTransition desiredTransition,
        ClientStatus clientStatus,
        String clientDescription,
        @Nullable Map<String, TaskState> taskStates,
        @Nullable DeploymentStatus deploymentStatus,
        @Nullable EvalId followupEvalId,
        @Nullable AllocId nextAllocation,
        @Nullable RescheduleTracker rescheduleTracker,
        long createIndex,
        long modifyIndex,
        long createTime,
        long modifyTime) {

    public static AllocationStub of(Allocation it) {
        return of(it, false, true);
    }

    public static AllocationStub of(Allocation it, boolean resources, boolean taskStates) {
        return new AllocationStub(
                it.id(),
                it.evalId(),
                it.name(),
                it.namespace(),
                it.nodeId(),
                it.nodeName(),
                it.jobId(),
                it.jobType(),
                it.jobVersion(),
                it.taskGroup(),
                resources ? it.allocatedResources() : null,
                it.desiredStatus(),
                it.desiredDescription(),
                it.desiredTransition(),
                it.clientStatus(),
                it.clientDescription(),
                taskStates ? TaskEventMerger.of(it) : null,
                it.deploymentStatus(),
                it.followupEvalId(),
                it.nextAllocation(),
                it.rescheduleTracker(),
                it.createIndex(),
                it.modifyIndex(),
                it.createTime(),
                it.modifyTime());
    }
}

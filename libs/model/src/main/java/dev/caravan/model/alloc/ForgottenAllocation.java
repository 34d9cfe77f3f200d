package dev.caravan.model.alloc;

import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.JobType;
import dev.caravan.model.node.Node;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;

/**
 * A forgotten allocation runs on a node although the database, restored from a backup, does not know it. All of it is the
 * node's own word. It is not an {@link Allocation}, so it takes room on that node and gives the node no right.
 *
 * @param stopping whether its stop has been asked for, or has begun
 */
@RecordBuilder
public record ForgottenAllocation(
        AllocId id,
        NodeId nodeId,
        String namespace,
        String jobId,
        JobType jobType,
        long jobVersion,
        String taskGroup,
        String name,
        AllocatedResources allocatedResources,
        long createTime,
        boolean stopping,
        long createIndex,
        long modifyIndex)
        implements ForgottenAllocationBuilder.With {

    private static final String DESCRIPTION = "its node runs it, but the restored database does not know it";

    public static ForgottenAllocation of(Allocation held, boolean stopping) {
        return new ForgottenAllocation(
                held.id(),
                held.nodeId(),
                held.namespace(),
                held.jobId(),
                held.jobType(),
                held.jobVersion(),
                held.taskGroup(),
                held.name(),
                held.allocatedResources().withoutRepeats(),
                held.createTime(),
                stopping,
                0,
                0);
    }

    /** The node comes first, so that one node's word never replaces another's. */
    public String key() {
        return nodeId + "/" + id;
    }

    public JobKey jobKey() {
        return new JobKey(namespace, jobId);
    }

    /** This form is for lists and for sums of resources, and is never stored. It names no evaluation or specification. */
    public Allocation asAllocation(Node node) {
        return AllocationBuilder.builder()
                .id(id)
                .namespace(namespace)
                .name(name)
                .evalId(new EvalId(""))
                .nodeId(nodeId)
                .nodeName(node.name())
                .nodeAddress(node.address())
                .jobId(jobId)
                .jobType(jobType)
                .jobVersion(jobVersion)
                .specHash(new SpecHash(""))
                .replacementHash("")
                .taskGroup(taskGroup)
                .allocatedResources(allocatedResources)
                .desiredStatus(stopping ? DesiredStatus.STOP : DesiredStatus.RUN)
                .desiredDescription(DESCRIPTION)
                .desiredTransition(DesiredTransition.NONE)
                .clientStatus(ClientStatus.RUNNING)
                .clientDescription(DESCRIPTION)
                .taskStates(Map.of())
                .agentChecks(Map.of())
                .registrations(Registrations.NONE)
                .createIndex(createIndex)
                .modifyIndex(modifyIndex)
                .allocModifyIndex(modifyIndex)
                .createTime(createTime)
                .modifyTime(createTime)
                .build();
    }
}

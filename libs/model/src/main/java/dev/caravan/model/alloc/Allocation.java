package dev.caravan.model.alloc;

import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.JobType;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An allocation is one instance of a group on one node. It has three authors: the scheduler (what is wanted), the
 * node's agent (what runs) and consul-sync ({@code registrations}).
 *
 * @param name such as {@code web.app[0]}
 * @param nodeAddress the node's address at placement; the allocation is replaced if the node loses it
 * @param jobCreateIndex tells a purged job's allocations from those of a later job of the same name
 * @param replacementHash the group's hash as placed: a version with another one cannot be applied in place
 * @param metrics how it was placed; left out of assignments
 * @param previousNodeId where {@code previousAllocation} ran, and so where its data is
 * @param arriving it replaces one that is being drained, and is not yet healthy by the {@code migrate} block
 * @param preemptedByJob the job that it was evicted for. That job's allocation is placed, and named in
 *     {@code preemptedByAllocation}, only once the room is free
 * @param statusRevision the revision of the agent's last committed report
 * @param groupServing whether the agent wants the group-level services registered now
 * @param agentChecks results of the checks of services with {@code provider = "nomad"}, which the agent runs
 * @param registrationIndex moves whenever something that registrations are computed from changes
 * @param allocModifyIndex the version that plans rely on. It moves when what is wanted changes or the allocation ends,
 *     and not for routine reports
 */
@RecordBuilder
public record Allocation(
        AllocId id,
        String namespace,
        String name,
        EvalId evalId,
        NodeId nodeId,
        String nodeName,
        IpAddress nodeAddress,
        String jobId,
        JobType jobType,
        int jobPriority,
        long jobVersion,
        long jobCreateIndex,
        SpecHash specHash,
        String replacementHash,
        String taskGroup,
        AllocatedResources allocatedResources,
        @Nullable AllocMetrics metrics,
        DesiredStatus desiredStatus,
        String desiredDescription,
        DesiredTransition desiredTransition,
        @Nullable DeploymentId deploymentId,
        @Nullable DeploymentStatus deploymentStatus,
        @Nullable AllocId previousAllocation,
        @Nullable NodeId previousNodeId,
        @Nullable AllocId nextAllocation,
        @Nullable EvalId followupEvalId,
        @Nullable RescheduleTracker rescheduleTracker,
        boolean arriving,
        @Nullable JobKey preemptedByJob,
        @Nullable AllocId preemptedByAllocation,
        @Nullable List<AllocId> preemptedAllocations,
        long statusRevision,
        ClientStatus clientStatus,
        String clientDescription,
        Map<String, TaskState> taskStates,
        @Nullable NetworkStatus networkStatus,
        boolean groupServing,
        Map<CheckKey, CheckResult> agentChecks,
        long registrationIndex,
        Registrations registrations,
        long createIndex,
        long modifyIndex,
        long allocModifyIndex,
        long createTime,
        long modifyTime)
        implements AllocationBuilder.With {

    /** A builder that holds all but the id, the evaluation and the resources of a new allocation. */
    public static AllocationBuilder of(JobOutline job, GroupOutline group, int index, Node node) {
        return AllocationBuilder.builder()
                .namespace(job.namespace())
                .name(job.id() + "." + group.name() + "[" + index + "]")
                .nodeId(node.id())
                .nodeName(node.name())
                .nodeAddress(node.address())
                .jobId(job.id())
                .jobType(job.type())
                .jobPriority(job.priority())
                .jobVersion(job.version())
                .jobCreateIndex(job.createIndex())
                .specHash(job.specHash())
                .replacementHash(group.replacementHash())
                .taskGroup(group.name())
                .desiredStatus(DesiredStatus.RUN)
                .desiredDescription("")
                .desiredTransition(DesiredTransition.NONE)
                .clientStatus(ClientStatus.PENDING)
                .clientDescription("")
                .taskStates(Map.of())
                .agentChecks(Map.of())
                .registrations(Registrations.NONE);
    }

    public JobKey jobKey() {
        return new JobKey(namespace, jobId);
    }

    /** The number in brackets at the end of the name. */
    public int index() {
        return Integer.parseInt(name, name.lastIndexOf('[') + 1, name.length() - 1, 10);
    }

    /** The restarts of all its tasks together. */
    public int restarts() {
        return taskStates.values().stream().mapToInt(TaskState::restarts).sum();
    }

    /** The allocation as all may see it who do not work out its registrations. */
    public Allocation withoutServiceVariables() {
        if (taskStates.values().stream()
                .allMatch(task -> task.serviceVariables().isEmpty())) {
            return this;
        }
        var states = new LinkedHashMap<>(taskStates);
        states.replaceAll((_, task) -> task.withServiceVariables(Map.of()));
        return withTaskStates(states);
    }

    public boolean isCanary() {
        return deploymentStatus != null && deploymentStatus.canary();
    }

    /** Whether it is meant to run, and has not ended. */
    public boolean isLive() {
        return desiredStatus == DesiredStatus.RUN && !clientStatus.isTerminal();
    }

    /** Whether it is still live beside its successor: it is being drained, or its node fell silent. */
    public boolean isHandingOver() {
        return nextAllocation != null && isLive();
    }

    /** Whether it belongs to a deployment, is still wanted and has no verdict. */
    public boolean awaitsVerdict() {
        return deploymentId != null
                && desiredStatus == DesiredStatus.RUN
                && (deploymentStatus == null || deploymentStatus.healthy() == null);
    }

    /** Whether a deployment or a drain waits to know its health. */
    public boolean isWatched() {
        return awaitsVerdict() || (arriving && isLive());
    }

    /** Whether it is batch work that has run to its end. */
    public boolean isFinishedWork() {
        return (jobType == JobType.BATCH || jobType == JobType.SYSBATCH)
                && desiredStatus == DesiredStatus.RUN
                && clientStatus == ClientStatus.COMPLETE;
    }

    /** Whether it has ended and is gone from Consul. Until then it stays in its node's assignments and keeps its ports. */
    public boolean isSettled() {
        return clientStatus.isTerminal() && registrations.services().isEmpty();
    }

    /** Whether consul-sync has acted on everything committed so far. */
    public boolean isRegistrationConfirmed() {
        return registrations.basis() >= registrationIndex;
    }

    /** What its tasks last showed, for one that is no longer unknown. */
    public ClientStatus lastReportedStatus() {
        return taskStates.values().stream().anyMatch(task -> task.state() == TaskState.Phase.RUNNING)
                ? ClientStatus.RUNNING
                : ClientStatus.PENDING;
    }
}

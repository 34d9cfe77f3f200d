package dev.caravan.events.plan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.node.NodeStatus;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A step is a part of a plan. Steps apply in order, and the commit fills in indexes and times. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "Step")
@JsonSubTypes({
    @JsonSubTypes.Type(name = "Place", value = Step.Place.class),
    @JsonSubTypes.Type(name = "Stop", value = Step.Stop.class),
    @JsonSubTypes.Type(name = "UpdateInPlace", value = Step.UpdateInPlace.class),
    @JsonSubTypes.Type(name = "FollowUp", value = Step.FollowUp.class),
    @JsonSubTypes.Type(name = "Judge", value = Step.Judge.class),
    @JsonSubTypes.Type(name = "Migrate", value = Step.Migrate.class),
    @JsonSubTypes.Type(name = "Arrive", value = Step.Arrive.class),
    @JsonSubTypes.Type(name = "Disconnect", value = Step.Disconnect.class),
    @JsonSubTypes.Type(name = "Reinstate", value = Step.Reinstate.class),
    @JsonSubTypes.Type(name = "Evict", value = Step.Evict.class),
    @JsonSubTypes.Type(name = "PutEvaluation", value = Step.PutEvaluation.class),
    @JsonSubTypes.Type(name = "PutDeployment", value = Step.PutDeployment.class),
    @JsonSubTypes.Type(name = "Promote", value = Step.Promote.class),
    @JsonSubTypes.Type(name = "Fail", value = Step.Fail.class),
    @JsonSubTypes.Type(name = "SetNodeStatus", value = Step.SetNodeStatus.class)
})
public sealed interface Step {
    /** Also links to it the allocations that it names: its previous one, and those that it preempted. */
    record Place(Allocation allocation) implements Step {}

    /** @param lost its node is gone, so no report will end it */
    record Stop(AllocId allocation, String description, boolean lost) implements Step {}

    /** Moves an allocation to the job's current version. Under a new deployment, its health is unjudged again. */
    record UpdateInPlace(
            AllocId allocation, EvalId evaluation, @Nullable DeploymentId deployment) implements Step {}

    /** Names the delayed evaluation that will reschedule a failed allocation. */
    record FollowUp(AllocId allocation, EvalId evaluation) implements Step {}

    /**
     * @param reason for an unhealthy one; it is shown among the allocation's task events
     * @param restarts those that the scheduler knew of. A further one refuses a healthy verdict
     */
    record Judge(AllocId allocation, boolean healthy, String reason, Instant at, int restarts) implements Step {}

    /** Marks an allocation as leaving its draining node. It runs on until a {@link Stop}. */
    record Migrate(AllocId allocation) implements Step {}

    /** Ends the wait for a migrated allocation's health, which frees its share of {@code migrate.max_parallel}. */
    record Arrive(AllocId allocation) implements Step {}

    /** Makes an allocation on a silent node unknown. */
    record Disconnect(AllocId allocation) implements Step {}

    /**
     * Makes one that was unknown, or was leaving its node, an ordinary one again.
     *
     * @param successor the one that had taken its slot, and which it now follows in turn
     */
    record Reinstate(AllocId allocation, @Nullable AllocId successor) implements Step {}

    /** Stops another job's allocation to make room for {@code preemptor}, and makes an evaluation to replace it. */
    record Evict(AllocId allocation, JobKey preemptor) implements Step {}

    /** Creates or replaces. An evaluation that has ended stays as it is. */
    record PutEvaluation(Evaluation evaluation) implements Step {}

    /** Creates or replaces. A successful one makes its version stable. */
    record PutDeployment(Deployment deployment) implements Step {}

    /** As an operator's promotion of all groups: it clears the canary marks and makes an evaluation. */
    record Promote(DeploymentId deployment) implements Step {}

    /** As an operator's failing: it reverts to the last stable version where {@code revert} and makes an evaluation. */
    record Fail(DeploymentId deployment, String description, boolean revert) implements Step {}

    record SetNodeStatus(NodeId node, NodeStatus status, String description) implements Step {}
}

package dev.caravan.events.plan;

import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A plan's basis is the versions that a plan relied on. If one has moved, the plan is refused.
 *
 * @param job null for a plan about nodes alone
 * @param jobModifyIndex 0 if the job does not exist
 * @param nodes each node's {@code schedulingIndex}
 * @param allocations each one's {@link dev.caravan.model.alloc.Allocation#allocModifyIndex}
 * @param deployments each deployment's {@code modifyIndex}
 */
public record PlanBasis(
        @Nullable JobKey job,
        long jobModifyIndex,
        Map<NodeId, Long> nodes,
        Map<AllocId, Long> allocations,
        Map<DeploymentId, Long> deployments) {}

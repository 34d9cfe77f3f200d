package dev.caravan.model.outline;

import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Affinity;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.Parameterized;
import dev.caravan.model.job.Periodic;
import dev.caravan.model.job.Spread;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job outline is one version of a job as the scheduler and the public see it. Whatever can hold a secret
 * (configuration, environment, meta, templates, check headers) stays in the specification, which {@code specHash}
 * names.
 *
 * @param sourceHash names the file that was submitted, if one was
 * @param jobModifyIndex when this version was made; what plans and {@code -check-index} rely on
 */
@RecordBuilder
public record JobOutline(
        String id,
        String namespace,
        String name,
        String parentId,
        String dispatchIdempotencyToken,
        JobType type,
        int priority,
        List<String> datacenters,
        String nodePool,
        List<Constraint> constraints,
        List<Affinity> affinities,
        List<Spread> spreads,
        @Nullable Periodic periodic,
        @Nullable Parameterized parameterizedJob,
        List<GroupOutline> taskGroups,
        SpecHash specHash,
        @Nullable SpecHash sourceHash,
        long version,
        boolean stop,
        boolean stable,
        JobStatus status,
        long submitTime,
        long createIndex,
        long modifyIndex,
        long jobModifyIndex)
        implements JobOutlineBuilder.With {

    public JobKey key() {
        return new JobKey(namespace, id);
    }

    public Optional<GroupOutline> group(String groupName) {
        return taskGroups.stream()
                .filter(group -> group.name().equals(groupName))
                .findFirst();
    }

    /** A periodic or parameterized job, which has no allocations of its own. */
    public boolean isTemplate() {
        return periodic != null || parameterizedJob != null;
    }
}

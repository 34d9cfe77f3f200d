package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.format.Format;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.NotInHcl;
import dev.caravan.model.job.declare.Range;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job is a specification with its defaults applied, and nothing that the server owns, such as status or version.
 *
 * @param payload what a dispatched job was given, in base64
 */
@RecordBuilder
@Format("specification")
public record Job(
        String id,
        String name,
        @Default("default") String namespace,
        @Default("global") String region,
        @Default("service") JobType type,
        @Default("50") @Range(min = 1, max = 100) int priority,
        @Default("false") boolean allAtOnce,
        List<String> datacenters,
        String nodePool,
        @Hcl("constraint") List<Constraint> constraints,
        @Hcl("affinity") List<Affinity> affinities,
        @Hcl("spread") List<Spread> spreads,
        @Hcl("group") List<TaskGroup> taskGroups,
        @Nullable UpdateStrategy update,
        @Nullable Multiregion multiregion,
        @Nullable Periodic periodic,
        @Hcl("parameterized") @Nullable Parameterized parameterizedJob,
        Map<String, String> meta,
        @Nullable Ui ui,
        @NotInHcl String parentId,
        @NotInHcl String payload)
        implements JobBuilder.With {
    public JobKey key() {
        return new JobKey(namespace, id);
    }

    public Optional<TaskGroup> group(String name) {
        for (TaskGroup group : taskGroups) {
            if (group.name().equals(name)) {
                return Optional.of(group);
            }
        }
        return Optional.empty();
    }
}

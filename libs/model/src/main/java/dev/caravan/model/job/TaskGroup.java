package dev.caravan.model.job;

import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.Label;
import dev.caravan.model.job.declare.Range;
import dev.caravan.model.job.declare.Replaces;
import dev.caravan.model.job.declare.Tristate;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A group holds tasks that are placed together. The job's update, reschedule and migrate blocks are already merged into
 * the group's.
 */
@RecordBuilder
public record TaskGroup(
        @Label String name,
        @Range(max = TaskGroup.MAX_COUNT) @Tristate int count,
        @Hcl("constraint") List<Constraint> constraints,
        @Hcl("affinity") List<Affinity> affinities,
        @Hcl("spread") List<Spread> spreads,
        @Hcl("task") @Replaces List<Task> tasks,
        @Hcl("network") @Replaces List<Network> networks,
        @Hcl("service") List<Service> services,
        @Hcl("volume") @Replaces Map<String, VolumeRequest> volumes,
        @Hcl("restart") RestartPolicy restartPolicy,
        @Hcl("reschedule") @Nullable ReschedulePolicy reschedulePolicy,
        @Nullable UpdateStrategy update,
        @Nullable MigrateStrategy migrate,
        @Nullable DisconnectStrategy disconnect,
        @Replaces EphemeralDisk ephemeralDisk,
        @Tristate Duration shutdownDelay,
        @Nullable Scaling scaling,
        @Replaces @Nullable Consul consul,
        Map<String, String> meta)
        implements TaskGroupBuilder.With {
    public static final int MAX_COUNT = 50_000;

    public Optional<Task> task(String name) {
        for (Task task : tasks) {
            if (task.name().equals(name)) {
                return Optional.of(task);
            }
        }
        return Optional.empty();
    }
}

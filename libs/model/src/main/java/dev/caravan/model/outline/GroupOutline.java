package dev.caravan.model.outline;

import dev.caravan.model.format.Since;
import dev.caravan.model.job.Affinity;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.DisconnectStrategy;
import dev.caravan.model.job.EphemeralDisk;
import dev.caravan.model.job.HealthCheckMode;
import dev.caravan.model.job.MigrateStrategy;
import dev.caravan.model.job.ReschedulePolicy;
import dev.caravan.model.job.Spread;
import dev.caravan.model.job.UpdateStrategy;
import dev.caravan.model.job.VolumeRequest;
import dev.caravan.model.mesh.MeshNeeds;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A group outline is what the scheduler needs of a group.
 *
 * @param replacementHash a digest of all that cannot be changed in place
 * @param usesConsul whether the group or a task has a service in Consul
 * @param mesh what its sidecars and gateways need of a node, if it has any
 * @param checks every check of the group and its tasks
 * @param devices the names of those that its tasks wait for
 */
@RecordBuilder
public record GroupOutline(
        String name,
        int count,
        List<Constraint> constraints,
        List<Affinity> affinities,
        List<Spread> spreads,
        List<NetworkOutline> networks,
        List<VolumeRequest> volumes,
        EphemeralDisk ephemeralDisk,
        @Nullable UpdateStrategy update,
        @Nullable MigrateStrategy migrate,
        @Nullable ReschedulePolicy reschedulePolicy,
        @Nullable DisconnectStrategy disconnect,
        List<TaskOutline> tasks,
        String replacementHash,
        boolean usesConsul,
        boolean usesVault,
        @Nullable MeshNeeds mesh,
        List<DeclaredCheck> checks,
        @Since(2) List<String> devices)
        implements GroupOutlineBuilder.With {
    private static final MigrateStrategy DEFAULT_MIGRATE =
            new MigrateStrategy(1, HealthCheckMode.CHECKS, Duration.ofSeconds(10), Duration.ofMinutes(5));

    public GroupOutline {
        devices = Objects.requireNonNullElse(devices, List.of());
    }

    public MigrateStrategy migrateOrDefault() {
        return migrate == null ? DEFAULT_MIGRATE : migrate;
    }

    /** Not if it owns data, or if its {@code disconnect} block asks for one copy at most. */
    public boolean mayRunBesideItsReplacement() {
        boolean singleton = disconnect != null
                && (!disconnect.replace() || disconnect.stopOnClientAfter().isPositive());
        return !singleton && !ephemeralDisk.migrate() && volumes.stream().allMatch(VolumeRequest::readOnly);
    }
}

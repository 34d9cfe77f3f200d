package dev.caravan.scheduler.placement;

import dev.caravan.model.job.Affinity;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Spread;
import dev.caravan.model.job.VolumeRequest;
import dev.caravan.model.mesh.MeshNeeds;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.NetworkOutline;
import dev.caravan.model.outline.TaskOutline;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The requirements are what a group asks of a node and prefers in one, whatever the node's load. Jobs mostly ask the
 * same, so this is the key under which the answer is kept.
 */
record NodeRequirements(
        String pool,
        List<String> datacenters,
        List<Constraint> constraints,
        List<String> drivers,
        List<String> networkModes,
        List<Volume> volumes,
        List<String> devices,
        boolean usesConsul,
        boolean usesVault,
        @Nullable MeshNeeds mesh,
        List<Affinity> affinities,
        List<String> spreadAttributes) {

    record Volume(boolean csi, String source, boolean writes) {
        static Volume of(VolumeRequest request, int index) {
            String source = request.perAlloc() ? request.source() + "[" + index + "]" : request.source();
            return new Volume(request.type().equals("csi"), source, !request.readOnly());
        }
    }

    /** @param index of the allocation, which matters only to a {@code per_alloc} volume */
    static NodeRequirements of(JobOutline job, GroupOutline group, int index) {
        var constraints = new ArrayList<>(job.constraints());
        var affinities = new ArrayList<>(job.affinities());
        var drivers = new LinkedHashSet<String>();
        constraints.addAll(group.constraints());
        affinities.addAll(group.affinities());
        for (TaskOutline task : group.tasks()) {
            constraints.addAll(task.constraints());
            affinities.addAll(task.affinities());
            drivers.add(task.driver());
        }
        drivers.remove("");
        constraints.removeIf(DistinctConstraints::concerns);
        return new NodeRequirements(
                job.nodePool(),
                job.datacenters(),
                constraints,
                List.copyOf(drivers),
                group.networks().stream()
                        .map(NetworkOutline::mode)
                        .filter(mode -> mode.equals("bridge") || mode.startsWith("cni/"))
                        .toList(),
                group.volumes().stream()
                        .map(request -> Volume.of(request, index))
                        .toList(),
                group.devices(),
                group.usesConsul(),
                group.usesVault(),
                group.mesh(),
                affinities,
                SpreadScorer.spreads(job, group).stream().map(Spread::attribute).toList());
    }
}

package dev.caravan.api.features.jobs;

import dev.caravan.jobspec.ReplacementHash;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Device;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Provider;
import dev.caravan.model.job.Resources;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.mesh.MeshNeeds;
import dev.caravan.model.mesh.MeshTask;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.GroupOutlineBuilder;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.JobOutlineBuilder;
import dev.caravan.model.outline.JobStatus;
import dev.caravan.model.outline.NetworkOutline;
import dev.caravan.model.outline.TaskOutline;
import dev.caravan.model.outline.TaskOutlineBuilder;
import dev.caravan.workload.DeclaredChecks;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** This class takes from a specification what the scheduler needs and the public may see. */
public final class Outlines {
    private Outlines() {}

    /** The commit fills in the version, the status and the indexes. */
    public static JobOutline of(Job job, SpecHash spec) {
        return JobOutlineBuilder.builder()
                .id(job.id())
                .namespace(job.namespace())
                .name(job.name())
                .parentId(job.parentId())
                .dispatchIdempotencyToken("")
                .type(job.type())
                .priority(job.priority())
                .datacenters(job.datacenters())
                .nodePool(job.nodePool())
                .constraints(job.constraints())
                .affinities(job.affinities())
                .spreads(job.spreads())
                .periodic(job.periodic())
                .parameterizedJob(job.parameterizedJob())
                .taskGroups(
                        job.taskGroups().stream().map(group -> of(job, group)).toList())
                .specHash(spec)
                .status(JobStatus.PENDING)
                .build();
    }

    /**
     * Returns the outline of a job that was scaled or launched from a stored one. It waits for the same devices, so a
     * job that was accepted when devices were ignored runs on.
     */
    public static JobOutline derivedFrom(JobOutline stored, JobOutline derived) {
        return derived.withTaskGroups(derived.taskGroups().stream()
                .map(group -> group.withDevices(
                        stored.group(group.name()).orElse(group).devices()))
                .toList());
    }

    public static List<String> devicesOf(TaskGroup group) {
        return group.tasks().stream()
                .flatMap(task -> task.resources().devices().stream())
                .map(Device::name)
                .distinct()
                .toList();
    }

    private static GroupOutline of(Job job, TaskGroup group) {
        boolean usesConsul = Stream.concat(
                        group.services().stream(), group.tasks().stream().flatMap(task -> task.services().stream()))
                .anyMatch(service -> service.provider() == Provider.CONSUL);
        return GroupOutlineBuilder.builder()
                .name(group.name())
                .count(group.count())
                .constraints(group.constraints())
                .affinities(group.affinities())
                .spreads(group.spreads())
                .networks(of(group.networks()))
                .volumes(List.copyOf(new TreeMap<>(group.volumes()).values()))
                .ephemeralDisk(group.ephemeralDisk())
                .update(group.update())
                .migrate(group.migrate())
                .reschedulePolicy(group.reschedulePolicy())
                .disconnect(group.disconnect())
                .tasks(group.tasks().stream().map(Outlines::of).toList())
                .replacementHash(ReplacementHash.hash(job, group))
                .usesConsul(usesConsul)
                .usesVault(group.tasks().stream().anyMatch(task -> task.vault() != null))
                .mesh(MeshNeeds.of(group).orElse(null))
                .checks(DeclaredChecks.of(group))
                .devices(devicesOf(group))
                .build();
    }

    private static TaskOutline of(Task task) {
        Resources resources = task.resources();
        return TaskOutlineBuilder.builder()
                .name(task.name())
                .driver(MeshTask.isStock(task) ? "" : task.driver())
                .cpu(resources.cpu())
                .cores(resources.cores())
                .memoryMb(resources.memoryMb())
                .memoryMaxMb(resources.memoryMaxMb())
                .networks(of(resources.networks()))
                .constraints(task.constraints())
                .affinities(task.affinities())
                .lifecycle(task.lifecycle())
                .build();
    }

    private static List<NetworkOutline> of(List<Network> networks) {
        return networks.stream()
                .map(it -> new NetworkOutline(it.mode(), it.reservedPorts(), it.dynamicPorts()))
                .toList();
    }
}

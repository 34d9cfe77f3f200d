package dev.caravan.jobspec.rules;

import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.model.driver.DriverType;
import dev.caravan.model.job.Connect;
import dev.caravan.model.job.Consul;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Numa;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.Vault;
import dev.caravan.model.job.VolumeRequest;
import dev.caravan.model.job.connect.SidecarService;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Refused features are those that Caravan lacks and that decide where, when or with what rights a job runs. A new job
 * that uses one is refused, and one that is stored already runs on without it. A test holds the table in
 * {@code docs/jobs.md} to these.
 */
public final class RefusedFeatures {
    enum Feature {
        MULTIREGION("multiregion", "run the job in each region's cluster, without the block"),
        CONSUL_CLUSTER("consul.cluster", ONE_CONSUL),
        CONSUL_NAMESPACE("consul.namespace", ONE_CONSUL),
        CONSUL_PARTITION("consul.partition", ONE_CONSUL),
        SERVICE_CLUSTER("service.cluster", ONE_CONSUL),
        VAULT_CLUSTER("vault.cluster", "remove it to use the node's one Vault"),
        VAULT_POLICIES("vault.policies", "name a role that has these policies"),
        TRANSPARENT_PROXY("transparent_proxy", "declare upstreams instead"),
        SCHEDULE("schedule", "remove it to run at all hours, or use a periodic job"),
        NUMA("numa.affinity", "use prefer or none, since NUMA nodes play no part in placement"),
        CSI_PLUGIN("csi_plugin", "mount the storage on the nodes, and use host volumes"),
        STICKY("volume.sticky", "hold the group to its node with a constraint, or use per_alloc"),
        ACCESS_MODE("volume.access_mode", "use read_only for a reader, and distinct_hosts for a single writer"),
        ATTACHMENT_MODE("volume.attachment_mode", "use file-system, since a volume is always a folder"),
        MOUNT_FLAGS("volume.mount_options", "set the flags where the node mounts the folder"),
        TASK_NETWORK_MODE("resources.network.mode", "move the network block to the group"),
        HYPERV("config.isolation", "remove it, since containers share the node's kernel");

        final String setting;
        final String remedy;

        Feature(String setting, String remedy) {
            this.setting = setting;
            this.remedy = remedy;
        }
    }

    /** @param group empty if the job as a whole uses the setting */
    public record Use(String group, String setting, String remedy) {}

    private interface Listener {
        void found(Feature feature, Object block, String member);
    }

    private static final String ONE_CONSUL = "remove it to use the default one, which is the only one";

    private RefusedFeatures() {}

    public static void refuse(Job job, JobFindings findings) {
        visit(
                job,
                _ -> (feature, block, member) ->
                        findings.problem(block, member, feature.setting + " is not supported: " + feature.remedy));
    }

    /** Returns what a stored job runs without. */
    public static List<Use> usedBy(Job job) {
        var uses = new LinkedHashSet<Use>();
        visit(job, group -> (feature, _, _) -> uses.add(new Use(group, feature.setting, feature.remedy)));
        return List.copyOf(uses);
    }

    private static void visit(Job job, Function<String, Listener> listenerOfGroup) {
        if (job.multiregion() != null && !job.multiregion().regions().isEmpty()) {
            listenerOfGroup.apply("").found(Feature.MULTIREGION, job, "Multiregion");
        }
        for (TaskGroup group : job.taskGroups()) {
            Listener listener = listenerOfGroup.apply(group.name());
            consul(group.consul(), listener);
            group.services().forEach(service -> service(service, listener));
            group.volumes().values().forEach(volume -> volume(volume, listener));
            group.tasks().forEach(task -> task(task, listener));
        }
    }

    private static void task(Task task, Listener listener) {
        consul(task.consul(), listener);
        task.services().forEach(service -> service(service, listener));
        Vault vault = task.vault();
        if (vault != null && isOther(vault.cluster())) {
            listener.found(Feature.VAULT_CLUSTER, vault, "Cluster");
        }
        // The default role's policies may be wider than those that the job names.
        if (vault != null && !vault.policies().isEmpty() && vault.role().isEmpty()) {
            listener.found(Feature.VAULT_POLICIES, vault, "Policies");
        }
        if (task.schedule() != null) {
            listener.found(Feature.SCHEDULE, task, "Schedule");
        }
        if (task.csiPluginConfig() != null) {
            listener.found(Feature.CSI_PLUGIN, task, "CSIPluginConfig");
        }
        if (task.driver().equals(DriverType.DOCKER.name())
                && Objects.equals(task.config().get("isolation"), "hyperv")) {
            listener.found(Feature.HYPERV, task, "Config");
        }
        Numa numa = task.resources().numa();
        if (numa != null && numa.affinity().equals("require")) {
            listener.found(Feature.NUMA, numa, "Affinity");
        }
        for (Network network : task.resources().networks()) {
            if (!network.mode().isEmpty() && !network.mode().equals("host")) {
                listener.found(Feature.TASK_NETWORK_MODE, network, "Mode");
            }
        }
    }

    private static void consul(@Nullable Consul consul, Listener listener) {
        if (consul == null) {
            return;
        }
        if (isOther(consul.cluster())) {
            listener.found(Feature.CONSUL_CLUSTER, consul, "Cluster");
        }
        if (isOther(consul.namespace())) {
            listener.found(Feature.CONSUL_NAMESPACE, consul, "Namespace");
        }
        if (isOther(consul.partition())) {
            listener.found(Feature.CONSUL_PARTITION, consul, "Partition");
        }
    }

    private static void service(Service service, Listener listener) {
        if (isOther(service.cluster())) {
            listener.found(Feature.SERVICE_CLUSTER, service, "Cluster");
        }
        Optional.ofNullable(service.connect())
                .map(Connect::sidecarService)
                .map(SidecarService::proxy)
                .filter(proxy -> proxy.transparentProxy() != null)
                .ifPresent(proxy -> listener.found(Feature.TRANSPARENT_PROXY, proxy, "TransparentProxy"));
    }

    /** A group with a CSI volume is never placed, so only host volumes count. */
    private static void volume(VolumeRequest volume, Listener listener) {
        if (!volume.type().equals("host")) {
            return;
        }
        if (volume.sticky()) {
            listener.found(Feature.STICKY, volume, "Sticky");
        }
        if (!volume.readOnly() && volume.accessMode().matches(".*-(reader-only|single-writer)")) {
            listener.found(Feature.ACCESS_MODE, volume, "AccessMode");
        }
        if (volume.attachmentMode().equals("block-device")) {
            listener.found(Feature.ATTACHMENT_MODE, volume, "AttachmentMode");
        }
        if (volume.mountOptions() != null && !volume.mountOptions().mountFlags().isEmpty()) {
            listener.found(Feature.MOUNT_FLAGS, volume, "MountOptions");
        }
    }

    private static boolean isOther(String name) {
        return !name.isEmpty() && !name.equals("default");
    }
}

package dev.caravan.jobspec.defaults;

import dev.caravan.jobspec.draft.BlockDraft;
import dev.caravan.jobspec.draft.JobFindings;
import dev.caravan.model.text.Texts;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Server defaults are what job-api settles when it takes a job in: the remaining defaults, and old spellings made new.
 */
public final class ServerDefaults {
    private final BlockDraft job;
    private final JobFindings findings;

    private ServerDefaults(BlockDraft job, JobFindings findings) {
        this.job = job;
        this.findings = findings;
    }

    /** Includes the {@link ClientDefaults}. */
    public static void apply(BlockDraft job, JobFindings findings) {
        new ServerDefaults(job, findings).job();
    }

    private void job() {
        if (job.number("Priority") == 0) {
            job.clear("Priority");
        }
        // A batch job that Nomad served has an update block of zeros, though it can have none.
        BlockDraft update = job.block("Update");
        if (update != null
                && job.text("Type").endsWith("batch")
                && update.has("Stagger")
                && update.number("Stagger") == 0
                && update.number("MaxParallel") == 0) {
            job.clear("Update");
        }
        ClientDefaults.apply(job);
        if (!(job.get("Datacenters") instanceof List<?> names) || names.isEmpty()) {
            job.set("Datacenters", List.of("*"));
        }
        job.fill("NodePool", "default");
        for (BlockDraft parameterized : job.blocks("ParameterizedJob")) {
            parameterized.fill("Payload", "optional");
        }
        for (String name : List.of("ConsulNamespace", "VaultNamespace")) {
            if (job.has(name) && !List.of("", "default").contains(job.text(name))) {
                findings.problem(
                        job, name, "is not supported: remove it, and name a Vault namespace in the vault block");
            }
        }
        for (BlockDraft group : job.blocks("TaskGroups")) {
            group(group);
        }
    }

    private void group(BlockDraft group) {
        oldDisconnect(group, "MaxClientDisconnect", "LostAfter", "lost_after");
        oldDisconnect(group, "StopAfterClientDisconnect", "StopOnClientAfter", "stop_on_client_after");
        if (group.flag("PreventRescheduleOnLost")) {
            disconnect(group).set("Replace", false);
            findings.warning(
                    group, "PreventRescheduleOnLost", "is deprecated; it is read as disconnect.replace = false");
        }
        networks(group);
        for (BlockDraft service : group.blocks("Services")) {
            service(service, group, null);
        }
        new MeshDefaults(job, group).apply();
        for (BlockDraft task : group.blocks("Tasks")) {
            task(task, group);
        }
    }

    private void oldDisconnect(BlockDraft group, String old, String current, String hclName) {
        if (group.number(old) != 0) {
            disconnect(group).fill(current, group.number(old));
            findings.warning(group, old, "is deprecated; it is read as disconnect." + hclName);
        }
    }

    private static BlockDraft disconnect(BlockDraft group) {
        BlockDraft disconnect = group.ensure("Disconnect");
        ClientDefaults.declared(disconnect);
        return disconnect;
    }

    private void task(BlockDraft task, BlockDraft group) {
        networks(task.ensure("Resources"));
        BlockDraft logs = task.ensure("LogConfig");
        if (logs.has("Enabled") && !logs.flag("Enabled")) {
            logs.set("Disabled", true);
        }
        BlockDraft identity = task.block("Identity");
        // The stock command sends a repeat of the default identity among the named ones.
        for (BlockDraft named : task.take("Identities")) {
            if (identity == null || !named.saysTheSameAs(identity)) {
                task.add("Identities", named);
            }
        }
        if (identity != null && isImplicit(identity)) {
            task.clear("Identity");
        }
        for (BlockDraft scaling : task.blocks("ScalingPolicies")) {
            ClientDefaults.declared(scaling);
        }
        for (BlockDraft service : task.blocks("Services")) {
            service.fill("TaskName", task.text("Name"));
            service(service, group, task);
        }
    }

    /** Nomad adds such an identity to each task that it serves. The task never sees it. */
    private static boolean isImplicit(BlockDraft identity) {
        return identity.text("Name").equals("default") && !identity.flag("Env") && !identity.flag("File");
    }

    private static void networks(BlockDraft owner) {
        for (BlockDraft network : owner.blocks("Networks")) {
            for (String ports : List.of("ReservedPorts", "DynamicPorts")) {
                for (BlockDraft port : network.blocks(ports)) {
                    port.fill("HostNetwork", "default");
                }
            }
        }
    }

    private void service(BlockDraft service, BlockDraft group, @Nullable BlockDraft task) {
        String name = service.text("Name");
        if (name.contains("${") && name.length() <= ClientDefaults.LONGEST_NAME) {
            String base = ClientDefaults.nameOf(job) + "-" + ClientDefaults.nameOf(group);
            name = name.replace("${JOB}", ClientDefaults.nameOf(job))
                    .replace("${TASKGROUP}", ClientDefaults.nameOf(group));
            name = name.replace("${BASE}", task == null ? base : base + "-" + ClientDefaults.nameOf(task));
            name = task == null ? name : name.replace("${TASK}", ClientDefaults.nameOf(task));
            // A name that grew this long is refused either way.
            service.set("Name", Texts.cut(name, 4 * ClientDefaults.LONGEST_NAME));
        }
        for (BlockDraft check : service.blocks("Checks")) {
            check.fill("Name", "service: \"" + ClientDefaults.nameOf(service) + "\" check");
            check.set("Protocol", check.text("Protocol").toLowerCase(Locale.ROOT));
            check.set("Type", check.text("Type").toLowerCase(Locale.ROOT));
        }
        for (BlockDraft connect : service.blocks("Connect")) {
            for (BlockDraft sidecar : connect.blocks("SidecarService")) {
                sidecar.blocks("Proxy").forEach(ServerDefaults::oldExpose);
            }
        }
    }

    private static void oldExpose(BlockDraft proxy) {
        for (BlockDraft old : proxy.take("ExposeConfig")) {
            if (!proxy.has("Expose")) {
                proxy.add("Expose", old);
            }
        }
        for (BlockDraft expose : proxy.blocks("Expose")) {
            for (BlockDraft path : expose.take("Path")) {
                expose.add("Paths", path);
            }
        }
    }
}

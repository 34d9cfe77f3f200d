package dev.caravan.jobspec.defaults;

import dev.caravan.jobspec.draft.BlockDraft;
import dev.caravan.model.mesh.MeshTask;
import dev.caravan.model.mesh.MeshTask.Role;
import dev.caravan.model.text.Texts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Mesh defaults add the tasks and ports that a group's {@code connect} blocks imply, under Nomad's names. A job that
 * has them already, as one that was read back does, stays as it is.
 */
final class MeshDefaults {
    private final BlockDraft job;
    private final BlockDraft group;
    private final Map<String, BlockDraft> tasksByKind = new HashMap<>();
    private final Set<String> portLabels = new HashSet<>();

    MeshDefaults(BlockDraft job, BlockDraft group) {
        this.job = job;
        this.group = group;
    }

    void apply() {
        var services = new ArrayList<BlockDraft>();
        for (BlockDraft service : group.blocks("Services")) {
            if (service.has("Connect")) {
                services.add(service);
            }
        }
        if (services.isEmpty()) {
            return;
        }
        List<BlockDraft> written = group.blocks("Tasks").stream()
                .filter(task -> MeshTask.ofKind(task.text("Kind")).stream().allMatch(it -> it.role() == Role.NATIVE))
                .toList();
        group.blocks("Tasks").forEach(task -> tasksByKind.put(task.text("Kind"), task));
        for (BlockDraft network : group.blocks("Networks")) {
            network.blocks("ReservedPorts").forEach(port -> portLabels.add(port.text("Label")));
            network.blocks("DynamicPorts").forEach(port -> portLabels.add(port.text("Label")));
        }
        for (BlockDraft service : services) {
            service.set("Name", withJobVariables(service.text("Name")));
            BlockDraft connect = service.ensure("Connect");
            if (connect.has("SidecarService")) {
                sidecar(service, connect);
            } else if (connect.has("Gateway")) {
                gateway(service, connect);
            } else if (connect.flag("Native")) {
                markNative(service, written);
            }
        }
    }

    private void sidecar(BlockDraft service, BlockDraft connect) {
        var part = new MeshTask(Role.SIDECAR, service.text("Name"));
        String port = connect.ensure("SidecarService").text("Port");
        addPort(port.isEmpty() ? part.label() : port);
        List<BlockDraft> checks = service.blocks("Checks");
        for (int i = 0; i < checks.size(); i++) {
            BlockDraft check = checks.get(i);
            if (check.flag("Expose") && !check.has("PortLabel")) {
                check.set("PortLabel", "svc_" + part.label().substring("connect-proxy-".length()) + "_ck_" + i);
                addPort(check.text("PortLabel"));
            }
        }
        proxyTask(part, connect);
    }

    private void gateway(BlockDraft service, BlockDraft connect) {
        BlockDraft gateway = connect.ensure("Gateway");
        Role role = gateway.has("Ingress") ? Role.INGRESS : gateway.has("Terminating") ? Role.TERMINATING : Role.MESH;
        var part = new MeshTask(role, service.text("Name"));
        if (role == Role.TERMINATING && !service.has("PortLabel")) {
            service.set("PortLabel", part.label());
            addPort(part.label());
        }
        if (role == Role.MESH && !isOnHostNetwork()) {
            addPort(part.lanLabel());
        }
        proxyTask(part, connect);
    }

    private static void markNative(BlockDraft service, List<BlockDraft> tasks) {
        String name = service.text("TaskName");
        Optional<BlockDraft> task = tasks.stream()
                .filter(each -> name.isEmpty() ? tasks.size() == 1 : name.equals(each.text("Name")))
                .findFirst();
        task.ifPresent(it -> {
            service.set("TaskName", it.text("Name"));
            it.fill("Kind", new MeshTask(Role.NATIVE, service.text("Name")).kind());
        });
    }

    private void proxyTask(MeshTask part, BlockDraft connect) {
        BlockDraft task = tasksByKind.computeIfAbsent(part.kind(), _ -> stockTask(part));
        BlockDraft overrides = connect.block("SidecarTask");
        if (task.origin() == null) {
            // A mistake in the task is then shown where its settings were written.
            task.setOrigin(overrides == null ? connect.origin() : overrides.origin());
        }
        if (overrides != null) {
            override(task, overrides);
        }
        task.inherit("RestartPolicy", group.block("RestartPolicy"));
        ClientDefaults.declared(task);
    }

    private BlockDraft stockTask(MeshTask part) {
        BlockDraft task = addTo(group, "Tasks");
        task.set("Name", part.label());
        task.set("Kind", part.kind());
        task.set("Driver", MeshTask.STOCK_DRIVER.name());
        var config = new TreeMap<String, Object>(Map.of("args", MeshTask.ENVOY_ARGS));
        config.put("image", part.role().isGateway() ? MeshTask.GATEWAY_IMAGE : MeshTask.SIDECAR_IMAGE);
        if (part.role().isGateway() && isOnHostNetwork()) {
            config.put("network_mode", "host");
        }
        task.set("Config", config);
        task.set("ShutdownDelay", Duration.ofSeconds(5).toNanos());
        task.ensure("Resources").set("CPU", 250L);
        task.ensure("Resources").set("MemoryMB", 128L);
        task.ensure("LogConfig").set("MaxFiles", 2L);
        task.ensure("LogConfig").set("MaxFileSizeMB", 2L);
        if (part.role() == Role.SIDECAR) {
            task.ensure("Lifecycle").set("Hook", "prestart");
            task.ensure("Lifecycle").set("Sidecar", true);
        }
        return task;
    }

    private static void override(BlockDraft task, BlockDraft overrides) {
        if (overrides.has("Driver") && !overrides.text("Driver").equals(task.text("Driver"))) {
            task.clear("Config");
        }
        for (String name : List.of("Name", "Driver", "User", "KillTimeout", "ShutdownDelay", "KillSignal")) {
            if (overrides.has(name)) {
                task.set(task.shape().member(name), overrides.get(name));
            }
        }
        for (String name : List.of("Config", "Env", "Meta")) {
            var merged = new TreeMap<String, Object>();
            putAll(task.get(name), merged);
            putAll(overrides.get(name), merged);
            task.set(name, merged);
        }
        for (String name : List.of("Resources", "LogConfig", "VolumeMounts", "Identities")) {
            if (!overrides.blocks(name).isEmpty()) {
                task.clear(name);
                overrides.blocks(name).forEach(block -> task.add(name, block.copy()));
            }
        }
    }

    private static void putAll(@Nullable Object from, Map<String, Object> into) {
        if (from instanceof Map<?, ?> entries) {
            entries.forEach((key, value) -> into.put(String.valueOf(key), value));
        }
    }

    /** Inside the group's network, the port has the number that it has on the node. */
    private void addPort(String label) {
        if (portLabels.add(label)) {
            List<BlockDraft> networks = group.blocks("Networks");
            BlockDraft port =
                    addTo(networks.isEmpty() ? addTo(group, "Networks") : networks.getFirst(), "DynamicPorts");
            port.set("Label", label);
            port.set("To", -1L);
            port.set("HostNetwork", "default");
        }
    }

    private boolean isOnHostNetwork() {
        return group.blocks("Networks").stream()
                .allMatch(network -> List.of("", "host").contains(network.text("Mode")));
    }

    /** The task and the port are named after the service, so what is known of its name now is filled in. */
    private String withJobVariables(String name) {
        if (!name.contains("${") || name.length() > ClientDefaults.LONGEST_NAME) {
            return name;
        }
        String id = job.text("ID");
        return name.replace("${NOMAD_JOB_NAME}", ClientDefaults.nameOf(job))
                .replace("${NOMAD_JOB_ID}", Texts.cut(id, ClientDefaults.LONGEST_NAME))
                .replace("${NOMAD_GROUP_NAME}", ClientDefaults.nameOf(group));
    }

    private static BlockDraft addTo(BlockDraft owner, String member) {
        return owner.add(member, new BlockDraft(owner.shape().member(member).shape()));
    }
}

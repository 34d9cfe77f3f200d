package dev.caravan.agent.docker;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.agent.driver.Capabilities;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Container privileges widen what a container can do to its host, so each is checked against the operator's consent.
 */
record ContainerPrivileges(TaskConfig config, DockerSettings settings) {
    private static final Capabilities DOCKERS =
            Capabilities.named(List.of((Capabilities.DEFAULT_NAMES + ",net_raw").split(",", -1)));
    private static final Map<String, String> NAMESPACES = Map.of(
            "pid_mode",
            "PidMode",
            "ipc_mode",
            "IpcMode",
            "uts_mode",
            "UTSMode",
            "userns_mode",
            "UsernsMode",
            "cgroupns",
            "CgroupnsMode");

    void addTo(ObjectNode host, AllocId allocation) throws StartFailure {
        // A container's network holds what it serves on loopback alone, such as its upstreams in the mesh.
        String network = config.text("network_mode");
        if (network.startsWith("container:") && !network.endsWith(allocation.value())) {
            requireConsent("network_mode");
        }
        if (config.flag("privileged")) {
            requireConsent("privileged");
            host.put("Privileged", true);
        }
        for (var namespace : NAMESPACES.entrySet()) {
            String mode = config.text(namespace.getKey());
            if (mode.equals("host") || mode.startsWith("container:")) {
                requireConsent(namespace.getKey());
            }
            ContainerRequest.put(host, namespace.getValue(), mode);
        }
        for (TaskConfig device : config.blocks("devices")) {
            device(device, host.withArrayProperty("Devices").addObject());
        }
        for (String option : config.texts("security_opt")) {
            host.withArrayProperty("SecurityOpt").add(securityOption(option));
        }
        ContainerRequest.putAll(host, "GroupAdd", config.texts("group_add"));
        runtime(host);
        capabilities(host);
    }

    private void device(TaskConfig device, ObjectNode into) throws StartFailure {
        String path = device.required("host_path");
        if (!settings.allowPrivileged()
                && !settings.volumesEnabled()
                && !settings.allowDevices().contains(path)) {
            throw config.invalid(
                    "devices",
                    "names " + path
                            + ", which needs caravan.node.docker.allow-privileged, volumes-enabled or a place in allow-devices on this node");
        }
        String inside = device.text("container_path");
        String permissions = device.text("cgroup_permissions");
        if (!permissions.matches("[rwm]{0,3}")) {
            throw device.invalid("cgroup_permissions", "must be made of r, w and m");
        }
        into.put("PathOnHost", path)
                .put("PathInContainer", inside.isEmpty() ? path : inside)
                .put("CgroupPermissions", permissions.isEmpty() ? "rwm" : permissions);
    }

    /** A job names a seccomp profile by its path on the node, and the engine wants the profile itself. */
    private String securityOption(String option) throws StartFailure {
        if (!option.matches(
                "no-new-privileges([=:].*)?|apparmor[=:]docker-default|seccomp[=:]builtin|label[=:]level:.*")) {
            requireConsent("security_opt");
        }
        if (!option.matches("seccomp[=:]/.*")) {
            return option;
        }
        Path profile = Path.of(option.substring("seccomp=".length()));
        try {
            if (Files.isRegularFile(profile)) {
                return "seccomp=" + Json.MAPPER.readTree(profile.toFile());
            }
        } catch (IOException unreadable) {
            // The parser's message would quote a file of the host.
        }
        throw config.invalid("security_opt", "names " + profile + ", which is not a JSON file on this node");
    }

    private void runtime(ObjectNode host) throws StartFailure {
        String runtime = config.text("runtime");
        if (!runtime.isEmpty() && !settings.allowRuntimes().contains(runtime)) {
            throw config.invalid(
                    "runtime", "is \"" + runtime + "\", which caravan.node.docker.allow-runtimes does not list");
        }
        ContainerRequest.put(host, "Runtime", runtime);
    }

    private void capabilities(ObjectNode host) throws StartFailure {
        Capabilities granted =
                Capabilities.granted(config, DOCKERS, settings.allowCaps(), "caravan.node.docker.allow-caps");
        // Only the engine knows which capabilities "all" means on its kernel.
        boolean all = Capabilities.named(config.texts("cap_add")).equals(Capabilities.ALL);
        ContainerRequest.putAll(
                host, "CapAdd", all ? Set.of("ALL") : granted.without(DOCKERS).names());
        ContainerRequest.putAll(
                host,
                "CapDrop",
                (all ? Capabilities.ALL : DOCKERS).without(granted).names());
    }

    private void requireConsent(String key) throws StartFailure {
        if (!settings.allowPrivileged()) {
            throw config.invalid(key, "needs caravan.node.docker.allow-privileged on this node");
        }
    }
}

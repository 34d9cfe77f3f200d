package dev.caravan.agent.linux;

import dev.caravan.agent.driver.Capabilities;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.Mount;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Process isolation is what sets an {@code exec} or {@code java} task apart from the host.
 *
 * @param systemFolders the host's, which it sees read-only
 */
record ProcessIsolation(
        boolean ownPids, boolean ownIpc, Capabilities capabilities, List<String> systemFolders, long pidsLimit) {
    /** Services often listen on port 80 or 53. Any other capability must be asked for. */
    private static final Capabilities DEFAULTS = Capabilities.named(List.of("net_bind_service"));

    static ProcessIsolation of(
            Launch launch,
            TaskConfig config,
            ProcessSettings.Isolated settings,
            String prefix,
            List<String> moreFolders)
            throws StartFailure {
        for (Mount mount : launch.mounts()) {
            if (mount.propagation() == Mount.Propagation.BIDIRECTIONAL) {
                throw StartFailure.permanent("propagation_mode \"bidirectional\" needs the docker driver");
            }
            if (mount.target().equals("/")) {
                throw StartFailure.permanent("a volume_mount's destination cannot be the task's whole root");
            }
        }
        var folders = new ArrayList<String>();
        Stream.concat(settings.systemFolders().stream(), moreFolders.stream())
                .sorted()
                .filter(path -> Files.exists(Path.of(path)))
                .forEach(path -> {
                    if (folders.stream().noneMatch(Path.of(path)::startsWith)) {
                        folders.add(path);
                    }
                });
        return new ProcessIsolation(
                isPrivate(config, "pid_mode", settings.ownPids(), settings, prefix),
                isPrivate(config, "ipc_mode", settings.ownIpc(), settings, prefix),
                Capabilities.granted(config, DEFAULTS, settings.allowCaps(), prefix + ".allow-caps"),
                folders,
                settings.pidsLimit());
    }

    /** The agent cannot hand on a capability that it lacks, or that the kernel does not have. */
    long capabilityMask() {
        return capabilities.mask() & ProcFs.capabilities();
    }

    boolean shows(Path ofHost) {
        return systemFolders.stream().anyMatch(ofHost::startsWith);
    }

    void addTo(SupervisorRequest request, Launch launch, Cgroup cgroup) {
        request.add("root", launch.folder().root())
                .add("own-pids", flag(ownPids))
                .add("own-ipc", flag(ownIpc))
                .addAll("read-only", systemFolders);
        cgroup.folders().forEach(folder -> request.addAll("cgroup-view", List.of(folder, cgroup.seenAt(folder))));
        var shared = new Mount(launch.folder().allocation().shared(), "/alloc", false, Mount.Propagation.PRIVATE, "");
        // An outer mount would hide an inner one that came before it.
        Stream.concat(Stream.of(shared), launch.mounts().stream())
                .sorted(Comparator.comparing(Mount::target))
                .forEach(mount -> request.addAll(
                        "volume",
                        List.of(
                                mount.source(),
                                mount.target(),
                                flag(mount.readOnly()),
                                flag(mount.propagation() == Mount.Propagation.HOST_TO_TASK))));
        if (launch.mounts().stream().anyMatch(mount -> !mount.selinuxLabel().isEmpty())) {
            launch.progress().accept("Without effect outside the docker driver: volume_mount selinux_label");
        }
    }

    private static int flag(boolean set) {
        return set ? 1 : 0;
    }

    private static boolean isPrivate(
            TaskConfig config, String key, boolean byDefault, ProcessSettings.Isolated settings, String prefix)
            throws StartFailure {
        return switch (config.text(key)) {
            case "" -> byDefault;
            case "private" -> true;
            case "host" -> {
                // There a task reaches the variables, files and memory of every other that runs as its user.
                if (byDefault && !settings.allowHostModes()) {
                    throw config.invalid(key, "needs " + prefix + ".allow-host-modes on this node");
                }
                yield false;
            }
            default -> throw config.invalid(key, "must be private or host");
        };
    }
}

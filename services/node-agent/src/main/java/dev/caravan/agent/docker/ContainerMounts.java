package dev.caravan.agent.docker;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.agent.driver.Mount;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;
import dev.caravan.agent.files.Owner;
import dev.caravan.agent.files.TaskFiles;
import dev.caravan.agent.files.TaskFolder;
import dev.caravan.model.driver.DriverType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Container mounts are a container's folders, volumes and {@code mount} blocks. What lies beyond the allocation needs
 * consent.
 */
record ContainerMounts(
        TaskFolder folder, List<Mount> offered, TaskConfig config, DockerSettings settings, PinnedSources pins) {
    void addTo(ObjectNode host) throws StartFailure, IOException {
        ArrayNode binds = host.withArrayProperty("Binds")
                .add(bind(folder.allocation().shared(), "/alloc"))
                .add(bind(own("local"), "/local"))
                .add(bind(own("secrets"), "/secrets"));
        offered.forEach(mount -> offer(mount, host));
        String driver = config.text("volume_driver");
        ContainerRequest.put(host, "VolumeDriver", driver);
        for (String volume : config.texts("volumes")) {
            String[] parts = volume.split(":", 2);
            if (parts.length < 2) {
                throw config.invalid("volumes", "must be written source:target, which \"" + volume + "\" is not");
            }
            if (driver.isEmpty() || parts[0].startsWith("/")) {
                binds.add(bind(source("volumes", parts[0]), parts[1]));
            } else {
                requireConsent("volumes", parts[0]);
                binds.add(bind(parts[0], parts[1]));
            }
        }
        for (String key : List.of("mount", "mounts")) {
            for (TaskConfig block : config.blocks(key)) {
                mount(key, block, host.withArrayProperty("Mounts").addObject());
            }
        }
    }

    /** Lets the container's program run if it is a file of the allocation, wherever that is mounted. */
    static void permitCommand(TaskFolder folder, TaskConfig config) throws StartFailure {
        var sources = new TreeMap<String, String>();
        for (String volume : config.texts("volumes")) {
            String[] parts = volume.split(":", -1);
            sources.put(parts[Math.min(1, parts.length - 1)].replaceFirst("/+$", ""), parts[0]);
        }
        for (String key : List.of("mount", "mounts")) {
            for (TaskConfig block : config.blocks(key)) {
                sources.put(block.text("target").replaceFirst("/+$", ""), block.text("source"));
            }
        }
        List<String> entrypoint = config.texts("entrypoint");
        String command = entrypoint.isEmpty() ? config.text("command") : entrypoint.getFirst();
        String inside =
                command.startsWith("/") ? command : config.text("work_dir") + "/" + command.replaceFirst("^\\./", "");
        String path = sources.descendingMap().entrySet().stream()
                .filter(mount -> (inside + "/").startsWith(mount.getKey() + "/"))
                .findFirst()
                .map(mount -> mount.getValue() + inside.substring(mount.getKey().length()))
                .orElse(inside);
        new TaskFiles(folder, DriverType.Isolation.IMAGE).permitCommand(path, "", Owner.AGENT);
    }

    /** @param rest the target, and perhaps options after a colon */
    private String bind(Object source, String rest) {
        String label = settings.selinuxLabel();
        boolean labelled = label.isEmpty() || rest.matches(".*[:,][zZ](,.*)?");
        return source + ":" + rest + (labelled ? "" : (rest.contains(":") ? "," : ":") + label);
    }

    /** Only the older form of a mount can ask for an SELinux label, and only the newer can have a colon in a path. */
    private static void offer(Mount mount, ObjectNode host) {
        String propagation = switch (mount.propagation()) {
            case PRIVATE -> "rprivate";
            case HOST_TO_TASK -> "rslave";
            case BIDIRECTIONAL -> "rshared";
        };
        if (mount.selinuxLabel().isEmpty()) {
            host.withArrayProperty("Mounts")
                    .addObject()
                    .put("Type", "bind")
                    .put("Source", mount.source().toString())
                    .put("Target", mount.target())
                    .put("ReadOnly", mount.readOnly())
                    .putObject("BindOptions")
                    .put("Propagation", propagation);
        } else {
            String options = String.join(",", mount.readOnly() ? "ro" : "rw", propagation, mount.selinuxLabel());
            host.withArrayProperty("Binds").add(mount.source() + ":" + mount.target() + ":" + options);
        }
    }

    private void mount(String key, TaskConfig block, ObjectNode mount) throws StartFailure, IOException {
        String type = block.text("type").isEmpty() ? "volume" : block.text("type");
        mount.put("Type", type).put("Target", block.required("target")).put("ReadOnly", block.flag("readonly"));
        switch (type) {
            case "bind" -> {
                String written = block.required("source");
                Path source = source(key, written);
                // Pinning would make a folder, where the engine makes none for this form.
                if (!settings.volumesEnabled()
                        && !Files.exists(folder.root().resolve(written).normalize())) {
                    throw StartFailure.retryable("the source of a bind mount does not exist: " + written);
                }
                mount.put("Source", source.toString());
                for (TaskConfig options : block.blocks("bind_options")) {
                    ContainerRequest.put(mount.putObject("BindOptions"), "Propagation", options.text("propagation"));
                }
            }
            case "volume" -> {
                requireConsent(key, "the volume \"" + block.text("source") + "\"");
                mount.put("Source", block.text("source"));
                for (TaskConfig options : block.blocks("volume_options")) {
                    volumeOptions(options, mount.putObject("VolumeOptions"));
                }
            }
            case "tmpfs" -> {
                for (TaskConfig options : block.blocks("tmpfs_options")) {
                    mount.putObject("TmpfsOptions")
                            .put("SizeBytes", options.number("size"))
                            .put("Mode", options.number("mode"));
                }
            }
            default -> throw block.invalid("type", "must be bind, volume or tmpfs");
        }
    }

    private static void volumeOptions(TaskConfig options, ObjectNode into) throws StartFailure {
        into.put("NoCopy", options.flag("no_copy"));
        ContainerRequest.putAll(into, "Labels", options.map("labels"));
        for (TaskConfig driver : options.blocks("driver_config")) {
            ContainerRequest.putAll(
                    into.putObject("DriverConfig").put("Name", driver.text("name")), "Options", driver.map("options"));
        }
    }

    /** No other task can write to a task's own top folder, so only an earlier run can have left a link there. */
    private Path own(String name) throws StartFailure {
        Path path = folder.root().resolve(name);
        if (Files.isSymbolicLink(path)) {
            requireConsent("volumes", name);
        }
        return path;
    }

    /** A relative path starts at the task's folder. Links count, since a task may have left one. */
    private Path source(String key, String written) throws StartFailure, IOException {
        Path path = folder.root().resolve(written).normalize();
        if (settings.volumesEnabled()) {
            return path;
        }
        Path existing = path;
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
            existing = Objects.requireNonNull(existing.getParent());
        }
        Path top = folder.allocation().root().toRealPath();
        Path own = top.resolve(folder.task());
        Path shared = folder.allocation().shared().toRealPath();
        Path found = Files.exists(existing) ? existing.toRealPath() : top;
        Path real = found.resolve(existing.relativize(path));
        // Whoever could write to the top, or to another task's, could swap the folders that the agent mounts.
        if (!found.startsWith(top)
                || found.equals(top)
                || (top.equals(real.getParent()) && !real.equals(own) && !real.equals(shared))) {
            requireConsent(key, written);
        }
        Optional<Path> pinned = pins.add(top, real);
        if (pinned.isPresent()) {
            return pinned.get();
        }
        // Where nothing is pinned, no container is given another's files, so nobody can change these paths meanwhile.
        if (!real.equals(own.resolve(written).normalize()) || !(real.startsWith(own) || real.equals(shared))) {
            throw config.invalid(
                    key,
                    "mounts " + written + ", which another task could swap for a link. Use the task's own folder or"
                            + " /alloc, run the agent as root, or set caravan.node.docker.volumes-enabled");
        }
        return path;
    }

    private void requireConsent(String key, String what) throws StartFailure {
        if (!settings.volumesEnabled()) {
            throw config.invalid(
                    key, "mounts " + what + ", which needs caravan.node.docker.volumes-enabled on this node");
        }
    }
}

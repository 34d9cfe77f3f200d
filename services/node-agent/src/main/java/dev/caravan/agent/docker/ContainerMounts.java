package dev.caravan.agent.docker;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.agent.driver.Mount;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;
import dev.caravan.agent.files.TaskFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * Container mounts are a container's folders, volumes and {@code mount} blocks. What lies beyond the allocation needs
 * consent.
 */
record ContainerMounts(TaskFolder folder, List<Mount> offered, TaskConfig config, DockerSettings settings) {
    void addTo(ObjectNode host) throws StartFailure, IOException {
        ArrayNode binds = host.withArrayProperty("Binds")
                .add(bind(folder.allocation().shared(), "/alloc"))
                .add(bind(source("volumes", "local"), "/local"))
                .add(bind(source("volumes", "secrets"), "/secrets"));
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
                mount.put("Source", source(key, block.required("source")).toString());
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

    /** A relative path starts at the task's folder. Links count, since an earlier task may have left one. */
    private Path source(String key, String written) throws StartFailure, IOException {
        Path path = folder.root().resolve(written).normalize();
        Path existing = path;
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
            existing = Objects.requireNonNull(existing.getParent());
        }
        Path top = folder.allocation().root().toRealPath();
        // The top itself is not the tasks': whoever could write there could swap the folders that the agent mounts.
        if (!Files.exists(existing)
                || !existing.toRealPath().startsWith(top)
                || existing.toRealPath().equals(top)) {
            requireConsent(key, written);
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

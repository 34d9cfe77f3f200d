package dev.caravan.model.driver;

import static dev.caravan.model.driver.ConfigSchema.Form.BOOL;
import static dev.caravan.model.driver.ConfigSchema.Form.IGNORED;
import static dev.caravan.model.driver.ConfigSchema.Form.MAP;
import static dev.caravan.model.driver.ConfigSchema.Form.NUMBER;
import static dev.caravan.model.driver.ConfigSchema.Form.PORT_LABELS;
import static dev.caravan.model.driver.ConfigSchema.Form.STRING;
import static dev.caravan.model.driver.ConfigSchema.Form.STRINGS;
import static dev.caravan.model.driver.ConfigSchema.block;

import java.util.List;
import java.util.Optional;

/**
 * A driver type declares one driver: its name, its traits and the schema of its {@code config}. Jobs are validated
 * against that schema, and the agent can read no key that it lacks.
 *
 * @param hostProgram whether {@code command} and {@code args} are enough to run a program of the host
 */
public record DriverType(
        String name,
        Isolation isolation,
        DefaultUser defaultUser,
        NetworkNamespace networkNamespace,
        boolean hostProgram,
        ConfigSchema schema) {
    public enum Isolation {
        /** A task sees the host's files, so a command in the task is a command on the node. */
        NONE,
        /** A task's folder is its root, and so it has its folders at /alloc, /local and /secrets. */
        OWN_ROOT,
        /** An image is a task's root, and its folders are mounted there at the same paths. */
        IMAGE
    }

    /** Whom a task runs as if it names no {@code user}. */
    public enum DefaultUser {
        AGENT,
        NOBODY,
        OF_THE_IMAGE
    }

    /** Which network namespace a task can share with its group. */
    public enum NetworkNamespace {
        ANY,
        HELD_BY_A_CONTAINER
    }

    public static final DriverType RAW_EXEC = new DriverType(
            "raw_exec",
            Isolation.NONE,
            DefaultUser.AGENT,
            NetworkNamespace.ANY,
            /* hostProgram= */ true,
            process()
                    .with(STRING, "command cgroup_v2_override")
                    .with(MAP, "cgroup_v1_override")
                    .with(NUMBER, "oom_score_adj")
                    .requiring("command"));

    public static final DriverType EXEC = new DriverType(
            "exec",
            Isolation.OWN_ROOT,
            DefaultUser.NOBODY,
            NetworkNamespace.ANY,
            /* hostProgram= */ true,
            isolatedProcess().with(STRING, "command").requiring("command"));

    public static final DriverType JAVA = new DriverType(
            "java",
            Isolation.OWN_ROOT,
            DefaultUser.NOBODY,
            NetworkNamespace.ANY,
            /* hostProgram= */ false,
            isolatedProcess()
                    .with(STRING, "class class_path jar_path")
                    .with(STRINGS, "jvm_options")
                    .requiring("jar_path", "class"));

    public static final DriverType DOCKER = new DriverType(
            "docker",
            Isolation.IMAGE,
            DefaultUser.OF_THE_IMAGE,
            NetworkNamespace.HELD_BY_A_CONTAINER,
            /* hostProgram= */ false,
            block().with(STRING, "image image_pull_timeout load command work_dir hostname runtime volume_driver")
                    .with(STRING, "network_mode ipv4_address ipv6_address mac_address cpuset_cpus")
                    .with(STRING, "ipc_mode pid_mode uts_mode userns_mode cgroupns")
                    .with(BOOL, "auth_soft_fail force_pull init interactive tty privileged readonly_rootfs")
                    .with(BOOL, "advertise_ipv6_address cpu_hard_limit")
                    .with(NUMBER, "cpu_cfs_period memory_hard_limit pids_limit shm_size oom_score_adj")
                    .with(NUMBER, "container_exists_attempts")
                    .with(STRINGS, "args entrypoint volumes cap_add cap_drop security_opt group_add network_aliases")
                    .with(STRINGS, "dns_servers dns_search_domains dns_options extra_hosts")
                    .with(PORT_LABELS, "ports")
                    .with(MAP, "labels port_map sysctl ulimit storage_opt")
                    .with(IGNORED, "isolation")
                    .with("auth", block().with(STRING, "username password email server_address"))
                    .with("devices", block().with(STRING, "host_path container_path cgroup_permissions"))
                    .with("healthchecks", block().with(BOOL, "disable"))
                    .with("logging", block().with(STRING, "type driver").with(MAP, "config"))
                    .with("mount mounts", containerMount())
                    .requiring("image"));

    /** Sorted by name. */
    public static final List<DriverType> ALL = List.of(DOCKER, EXEC, JAVA, RAW_EXEC);

    public static Optional<DriverType> named(String name) {
        return ALL.stream().filter(type -> type.name.equals(name)).findFirst();
    }

    /** A driver that is not declared here counts as not isolated. */
    public static boolean isIsolated(String name) {
        return named(name).filter(DriverType::hasOwnRoot).isPresent();
    }

    public boolean hasOwnRoot() {
        return isolation != Isolation.NONE;
    }

    @Override
    public String toString() {
        return name;
    }

    private static ConfigSchema process() {
        return block().with(STRING, "work_dir").with(STRINGS, "args denied_envvars");
    }

    private static ConfigSchema isolatedProcess() {
        return process().with(STRING, "pid_mode ipc_mode").with(STRINGS, "cap_add cap_drop");
    }

    private static ConfigSchema containerMount() {
        return block().with(STRING, "type target source")
                .with(BOOL, "readonly")
                .with("bind_options", block().with(STRING, "propagation"))
                .with("tmpfs_options", block().with(NUMBER, "size mode"))
                .with(
                        "volume_options",
                        block().with(BOOL, "no_copy")
                                .with(MAP, "labels")
                                .with(
                                        "driver_config",
                                        block().with(STRING, "name").with(MAP, "options")));
    }
}

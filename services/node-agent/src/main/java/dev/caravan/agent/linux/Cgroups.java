package dev.caravan.agent.linux;

import dev.caravan.agent.files.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** This class finds and prepares the machine's cgroups: v2, or v1 where it keeps its controllers there. */
final class Cgroups {
    private static final String PARENT = "caravan";

    /** Where systemd runs this unit, tasks belong to it, so that a shutdown ends them at the right time. */
    private static final String UNIT = "caravan-tasks.service";
    /** Another agent on the machine is done with an empty cgroup long before this. */
    private static final Duration ABANDONED = Duration.ofMinutes(10);

    /** On v1, systemd finds a service's processes by its own hierarchy, and runc a container's by {@code devices}. */
    private static final List<String> ENDING_OR_LIMITING =
            List.of("unified", "systemd", "devices", "freezer", "memory", "cpu", "pids");

    private final Path mount;
    private final boolean unified;
    /** By controller, the parent of the tasks' cgroups. Several controllers can share one. */
    private final Map<String, Path> parents = new LinkedHashMap<>();

    private final MemoryProtection protection = new MemoryProtection();
    private String problem = "";

    /** Makes the parents of the tasks' cgroups, or notes why limits cannot be had. */
    Cgroups(Path mount) {
        this.mount = mount;
        unified = Files.exists(mount.resolve("cgroup.controllers"));
        try {
            prepare("memory");
            prepare("cpu");
        } catch (IOException e) {
            parents.clear();
            problem = "The memory and cpu cgroups cannot be used: " + e;
            return;
        }
        for (String optional : unified ? List.of("cpuset", "pids") : List.of("cpuacct", "cpuset", "pids")) {
            try {
                prepare(optional);
            } catch (IOException absent) {
                // A task that needs it says so.
            }
        }
    }

    String version() {
        return unified ? "2" : "1";
    }

    /** Empty if tasks can have limits. */
    String problem() {
        return problem;
    }

    /** The cgroup that a run has or would have. Nothing where there can be none. */
    Optional<Cgroup> of(String run) {
        var folders = new LinkedHashMap<String, Path>();
        parents.forEach((controller, parent) -> {
            // A run that began before the unit was installed stays where it is.
            Path earlier = parent.resolveSibling(PARENT).resolve(run);
            folders.put(controller, Files.isDirectory(earlier) ? earlier : parent.resolve(run));
        });
        return folders.isEmpty() ? Optional.empty() : Optional.of(new Cgroup(folders, unified));
    }

    /** One of the operator's own, written from the top of its hierarchy or as a whole path. */
    Path ofOperator(String controller, String written) {
        Path hierarchy = mount.resolve(controller);
        return (Path.of(written).startsWith(mount) ? Path.of(written) : Path.of(hierarchy.toString(), written))
                .normalize();
    }

    boolean exists(Path cgroup) {
        return cgroup.startsWith(mount) && Files.exists(cgroup.resolve("cgroup.procs"));
    }

    /** A place for supervisors in each hierarchy by which a service manager ends or limits the agent, if allowed. */
    List<Path> forSupervisors() {
        var made = new ArrayList<Path>();
        for (String name : unified ? List.of("") : ENDING_OR_LIMITING) {
            Path hierarchy = mount.resolve(name);
            try {
                if (Files.isWritable(hierarchy.resolve("cgroup.procs"))) {
                    made.add(Files.createDirectories(parentIn(hierarchy).resolve("supervisors")));
                }
            } catch (IOException readOnly) {
                // Supervisors stay in the agent's cgroup there.
            }
        }
        return made;
    }

    /** Removes the empty cgroups of runs that nobody will release, as after a data folder was deleted. */
    void sweep(Predicate<String> isClaimed) throws IOException {
        Instant before = Instant.now().minus(ABANDONED);
        for (Path parent : parents.values().stream().distinct().toList()) {
            for (Path folder : Disk.list(parent, "*.*.[0-9]*")) {
                try {
                    if (Files.getLastModifiedTime(folder).toInstant().isBefore(before)
                            && !isClaimed.test(folder.getFileName().toString())) {
                        Files.delete(folder);
                    }
                } catch (IOException inUse) {
                    // The kernel keeps a cgroup that has a process.
                }
            }
        }
    }

    /** Has the parents of tasks and of Docker's containers grant what their children reserve. Only v2 needs it. */
    void protectMemory() throws IOException {
        if (unified && problem.isEmpty()) {
            protection.grantAll(mount.resolve(UNIT));
            protection.grantAll(mount.resolve(PARENT));
            // Docker uses one of these two, by its cgroup driver.
            protection.grantSome(mount.resolve("docker"), "*");
            protection.grantSome(mount.resolve("system.slice"), "docker-*.scope");
        }
    }

    private static Path parentIn(Path hierarchy) {
        return hierarchy.resolve(Files.isDirectory(hierarchy.resolve(UNIT)) ? UNIT : PARENT);
    }

    private void prepare(String controller) throws IOException {
        Path top = unified ? mount : mount.resolve(controller).toRealPath();
        if (!Files.isWritable(top.resolve("cgroup.procs"))) {
            throw new IOException(top + " is not a cgroup that the agent may change");
        }
        Path parent = Files.createDirectories(parentIn(top));
        if (unified) {
            Files.writeString(top.resolve("cgroup.subtree_control"), "+" + controller);
            Files.writeString(parent.resolve("cgroup.subtree_control"), "+" + controller);
        } else if (controller.equals("cpuset")) {
            // A new v1 cpuset has no cores and no memory, unless its parent is told to hand its own down.
            for (String file : List.of("cpuset.cpus", "cpuset.mems")) {
                Files.writeString(parent.resolve(file), Files.readString(top.resolve(file)));
            }
            Files.writeString(parent.resolve("cgroup.clone_children"), "1");
        }
        parents.put(controller, parent);
    }
}

package dev.caravan.agent.linux;

import dev.caravan.agent.driver.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/**
 * A cgroup holds one run's limits on memory, processor time, cores and processes. Whatever the run starts stays in it.
 *
 * @param byController the same folder for each under v2
 */
record Cgroup(Map<String, Path> byController, boolean unified) {
    private static final Duration DYING = Duration.ofMillis(10);
    /** A process that waits for a disk cannot be killed. */
    private static final int KILL_ROUNDS = 500;

    List<Path> folders() {
        return byController.values().stream().distinct().toList();
    }

    /** Where a task with a root of its own expects one of the folders. */
    String seenAt(Path folder) {
        return unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/" + folder.getName(folder.getNameCount() - 3);
    }

    boolean canPin() {
        return byController.containsKey("cpuset");
    }

    void create(Launch launch) throws IOException {
        for (Path folder : folders()) {
            Files.createDirectories(folder);
        }
        long limit = launch.memoryLimitMb() << 20;
        long shares = Math.clamp(launch.cpuMhz(), 2, 262_144);
        if (unified) {
            write("memory.max", limit == 0 ? "max" : limit);
            write("memory.low", launch.memoryMb() == launch.memoryLimitMb() ? 0 : launch.memoryMb() << 20);
            writeIfOffered("memory.swap.max", 0);
            // The usual mapping of v1's shares (2 to 262144) on v2's weights (1 to 10000).
            write("cpu.weight", 1 + (shares - 2) * 9_999 / 262_142);
        } else {
            write("memory.limit_in_bytes", limit == 0 ? -1 : limit);
            write("memory.soft_limit_in_bytes", launch.memoryMb() << 20);
            writeIfOffered("memory.swappiness", 0);
            write("cpu.shares", shares);
        }
        if (!launch.cores().isEmpty()) {
            pin(launch.cores());
        }
    }

    /** Returns false if the machine has no controller for it. Threads count as processes. */
    boolean limitProcesses(long most) throws IOException {
        if (byController.containsKey("pids")) {
            write("pids.max", most);
        }
        return byController.containsKey("pids");
    }

    void pin(List<Integer> cores) throws IOException {
        if (canPin() && Files.isDirectory(folder("cpuset"))) {
            write("cpuset.cpus", cores.stream().map(String::valueOf).collect(Collectors.joining(",")));
        }
    }

    boolean ranOutOfMemory() {
        return ProcFs.number(ProcFs.field(file(unified ? "memory.events" : "memory.oom_control"), "oom_kill")) > 0;
    }

    /** Kills what is in it, and waits until that has gone. */
    void empty() {
        Path members = folder("memory").resolve("cgroup.procs");
        for (int round = 0; round < KILL_ROUNDS; round++) {
            List<String> pids = ProcFs.read(members).lines().toList();
            if (pids.isEmpty()) {
                return;
            }
            // A process of another PID namespace is listed as 0, which would mean the agent's own group.
            pids.stream()
                    .map(ProcFs::number)
                    .filter(pid -> pid > 0)
                    .forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
            LockSupport.parkNanos(DYING.toNanos());
        }
    }

    void remove() throws IOException {
        empty();
        for (Path folder : folders()) {
            Files.deleteIfExists(folder);
        }
    }

    private void writeIfOffered(String name, Object value) throws IOException {
        if (Files.exists(file(name))) {
            write(name, value);
        }
    }

    private void write(String name, Object value) throws IOException {
        try {
            Files.writeString(file(name), value.toString());
        } catch (IOException e) {
            throw new IOException("cannot set " + name + " to " + value + ": " + e.getMessage(), e);
        }
    }

    /** A file's name starts with its controller's. */
    private Path file(String name) {
        return folder(name.substring(0, name.indexOf('.'))).resolve(name);
    }

    private Path folder(String controller) {
        return Objects.requireNonNull(byController.get(controller));
    }
}

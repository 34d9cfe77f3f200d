package dev.caravan.agent.linux;

import dev.caravan.agent.files.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * The memory protection gives effect to {@code memory.low}, which counts only as far as a cgroup's parent has it too.
 * A parent gets just the sum of its children: the kernel would share any more among all of them, reserved or not.
 */
final class MemoryProtection {
    private static final String LOW = "memory.low";

    private final Map<Path, Long> granted = new HashMap<>();

    /** Sets a parent of which every child is a task's. It need not exist. */
    void grantAll(Path parent) throws IOException {
        if (Files.exists(parent.resolve(LOW))) {
            write(parent, sum(parent, "*"));
        }
    }

    /** Raises a parent that tasks share with others. A higher value that somebody else has set is kept. */
    void grantSome(Path parent, String children) throws IOException {
        if (Files.exists(parent.resolve(LOW))) {
            long wanted = sum(parent, children);
            long present = read(parent);
            if (wanted >= present || present == granted.getOrDefault(parent, 0L)) {
                write(parent, wanted);
                granted.put(parent, wanted);
            }
        }
    }

    private static long sum(Path parent, String children) throws IOException {
        return Disk.list(parent, children).stream()
                .filter(Files::isDirectory)
                .mapToLong(child -> ProcFs.number(ProcFs.read(child.resolve(LOW))))
                .sum();
    }

    private static long read(Path cgroup) {
        String written = ProcFs.read(cgroup.resolve(LOW)).strip();
        return written.equals("max") ? Long.MAX_VALUE : ProcFs.number(written);
    }

    private static void write(Path cgroup, long bytes) throws IOException {
        if (read(cgroup) != bytes) {
            Files.writeString(cgroup.resolve(LOW), Long.toString(bytes));
        }
    }
}

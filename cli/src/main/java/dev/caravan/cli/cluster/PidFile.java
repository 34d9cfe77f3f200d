package dev.caravan.cli.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A pid file names a part's process. It stays if the part dies, and goes when the part is stopped on purpose. */
record PidFile(Path file) {
    static final String SUFFIX = ".pid";

    PidFile(ClusterSpec spec, Part part) {
        this(spec.folder().resolve(part + SUFFIX));
    }

    void write(long pid) throws IOException {
        Files.writeString(file, pid + "\n" + Processes.identity(pid).orElse("exited") + "\n");
    }

    /** Empty unless that very process still runs. */
    Optional<ProcessHandle> process() {
        try {
            List<String> lines = Files.readAllLines(file);
            long pid = Long.parseLong(lines.get(0));
            return Processes.identity(pid).filter(lines.get(1)::equals).flatMap(_ -> ProcessHandle.of(pid));
        } catch (IOException | NumberFormatException | IndexOutOfBoundsException e) {
            return Optional.empty();
        }
    }

    void delete() throws IOException {
        Files.deleteIfExists(file);
    }
}

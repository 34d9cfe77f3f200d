package dev.caravan.agent.files;

import java.nio.file.Path;

/** A task folder says where a task's files are on the host, in Nomad's layout. */
public record TaskFolder(AllocFolder allocation, String task) {
    public Path root() {
        return allocation.root().resolve(task);
    }

    public Path local() {
        return root().resolve("local");
    }

    public Path secrets() {
        return root().resolve("secrets");
    }
}

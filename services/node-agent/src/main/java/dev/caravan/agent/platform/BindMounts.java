package dev.caravan.agent.platform;

import java.io.IOException;
import java.nio.file.Path;

/** Bind mounts show a file or folder at a second path, whatever later becomes of its first. */
public interface BindMounts {
    /** Follows no link from {@code top} to {@code source}, and makes the folders that are missing there. */
    void add(Path top, Path source, Path target) throws IOException, InterruptedException;

    /** Does nothing to a path that is not a mount. */
    void remove(Path target) throws IOException, InterruptedException;
}

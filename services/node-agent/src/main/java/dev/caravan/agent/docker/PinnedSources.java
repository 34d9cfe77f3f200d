package dev.caravan.agent.docker;

import dev.caravan.agent.driver.RunId;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.platform.BindMounts;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.json.Digest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Pinned sources are the paths that one container binds, mounted where no task can write. The engine follows links, and
 * a running task could otherwise put one on a path after the agent has checked it.
 */
final class PinnedSources {
    private record Pin(Path top, Path source, Path target) {}

    private final Optional<BindMounts> mounts;
    private final Path folder;
    private final String prefix;
    private final List<Pin> pins = new ArrayList<>();

    PinnedSources(Optional<BindMounts> mounts, Path folder, RunId run) {
        this.mounts = mounts;
        this.folder = folder;
        prefix = run.allocation() + "."
                + Digest.of(run.task().getBytes(StandardCharsets.UTF_8)).substring(0, 16);
    }

    /** Returns the path for the engine, which {@link #mount} makes good; or nothing if the agent may not mount. */
    Optional<Path> add(Path top, Path source) {
        if (mounts.isEmpty()) {
            return Optional.empty();
        }
        pins.add(new Pin(top, source, folder.resolve(prefix + "." + pins.size() + ".pin")));
        return Optional.of(pins.getLast().target());
    }

    void mount() throws IOException, InterruptedException {
        for (Pin pin : pins) {
            remove(mounts, pin.target());
            mounts.orElseThrow().add(pin.top(), pin.source(), pin.target());
        }
    }

    /** A container that has started holds its own mounts. The links that stay are for {@code docker cp}. */
    void unmount(boolean started) throws InterruptedException {
        for (Pin pin : pins) {
            try {
                remove(mounts, pin.target());
                if (started) {
                    Files.createSymbolicLink(pin.target(), pin.source());
                }
            } catch (IOException e) {
                // The container runs all the same, and what is left goes with its allocation.
            }
        }
    }

    static void discard(Optional<BindMounts> mounts, Path folder, AllocId allocation)
            throws IOException, InterruptedException {
        for (Path left : Disk.list(folder, allocation + ".*.pin")) {
            remove(mounts, left);
        }
    }

    private static void remove(Optional<BindMounts> mounts, Path target) throws IOException, InterruptedException {
        if (mounts.isPresent() && Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            mounts.get().remove(target);
        }
        Files.deleteIfExists(target);
    }
}

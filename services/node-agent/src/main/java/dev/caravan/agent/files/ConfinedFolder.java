package dev.caravan.agent.files;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A confined folder is an allocation's folder as the API shows it: nothing beyond it, and no task's secrets. Tasks can
 * swap files for links at any moment, so a path is resolved and checked first, and then opened name by name without
 * following any link.
 */
public final class ConfinedFolder {
    public record Entry(String name, PosixFileAttributes attributes) {}

    private static final Path SELF = Path.of(".");

    private final Path root;

    public ConfinedFolder(AllocFolder folder) throws IOException {
        root = folder.root().toRealPath();
    }

    public Entry stat(String path) throws IOException {
        Path real = resolve(path);
        boolean top = real.equals(root);
        try (var parent = open(top ? root : parentOf(real))) {
            Path name = real.getFileName();
            return new Entry(name.toString(), parent.attributes(top ? SELF : name));
        }
    }

    public List<Entry> list(String path) throws IOException {
        var entries = new ArrayList<Entry>();
        try (var folder = open(resolve(path))) {
            for (Path each : folder.names()) {
                try {
                    entries.add(new Entry(each.toString(), folder.attributes(each)));
                } catch (NoSuchFileException deletedMeanwhile) {
                    // A file that was deleted meanwhile is not listed.
                }
            }
        }
        return entries;
    }

    public SeekableByteChannel read(String path) throws IOException {
        Path real = resolve(path);
        try (var parent = open(real.equals(root) ? root : parentOf(real))) {
            if (real.equals(root) || !parent.attributes(real.getFileName()).isRegularFile()) {
                throw new IllegalArgumentException("\"" + path + "\" is not a regular file");
            }
            return parent.read(real.getFileName());
        }
    }

    /** Opens a file of {@code folder} for appending, and makes it if need be. */
    SeekableByteChannel append(String folder, String name) throws IOException {
        try (var parent = open(resolve(folder))) {
            return parent.append(Path.of(name));
        }
    }

    void delete(String folder, String name) throws IOException {
        try (var parent = open(resolve(folder))) {
            parent.delete(Path.of(name));
        }
    }

    private Path resolve(String path) throws IOException {
        // The path is checked as written too, so that an answer never tells which files exist elsewhere.
        Path written = permitted(root.resolve(path.replaceFirst("^/+", "")).normalize(), path);
        try {
            return permitted(written.toRealPath(), path);
        } catch (NoSuchFileException e) {
            throw new NoSuchFileException(path, null, "no such file or directory");
        }
    }

    private Path permitted(Path path, String asked) throws AccessDeniedException {
        if (!path.startsWith(root)) {
            throw new AccessDeniedException(asked, null, "the path leads out of the allocation's folder");
        }
        if (new AllocFolder(root).isSecret(path)) {
            throw new AccessDeniedException(asked, null, "a task's secrets cannot be read");
        }
        return path;
    }

    private OpenFolder open(Path folder) throws IOException {
        return OpenFolder.below(root, folder);
    }

    private static Path parentOf(Path path) {
        return Objects.requireNonNull(path.getParent());
    }
}

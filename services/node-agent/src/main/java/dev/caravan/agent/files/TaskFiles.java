package dev.caravan.agent.files;

import dev.caravan.model.driver.DriverType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/**
 * Task files are read and written for a task, never beyond its allocation's folder nor in another task's secrets. A
 * path is relative to the task's folder, or as {@code NOMAD_TASK_DIR} and its like give it. Tasks can swap files for
 * links at any moment, so a path is resolved and checked first, and then opened name by name without following any
 * link.
 */
public record TaskFiles(TaskFolder folder, DriverType.Isolation isolation) {
    /** The path may not be used, so another try is of no use. */
    public static final class Escape extends IOException {
        private static final long serialVersionUID = 1;

        Escape(String path, String why) {
            super("\"" + path + "\" " + why);
        }
    }

    private static final int FOLDER_MODE = 0755;

    /** Returns where the path leads on the host now, which need not exist. Open it only through this class. */
    public Path resolve(String path) throws IOException {
        Path written = permitted(onHost(path), path);
        Path existing = written;
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
            existing = parentOf(existing);
        }
        try {
            return permitted(existing.toRealPath().resolve(existing.relativize(written)), path);
        } catch (NoSuchFileException e) {
            throw new Escape(path, "leads through a link to nothing");
        }
    }

    /** Returns nothing if there is no such file. */
    public Optional<byte[]> read(String path, int mostBytes) throws IOException {
        Path file = resolve(path);
        try (var parent = OpenFolder.below(root(), parentOf(file));
                var in = Channels.newInputStream(parent.read(file.getFileName()))) {
            byte[] content = in.readNBytes(mostBytes);
            if (in.read() >= 0) {
                throw new IOException("\"" + path + "\" is larger than " + mostBytes + " bytes");
            }
            return Optional.of(content);
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        }
    }

    /** Replaces a file whole, so that no reader sees a part. Missing folders are made. */
    public void replace(String path, byte[] content, int mode, Owner owner) throws IOException {
        replace(path, new ByteArrayInputStream(content), mode, owner);
    }

    public void replace(String path, InputStream content, int mode, Owner owner) throws IOException {
        Path file = resolve(path);
        Path temporary = temporaryName();
        try (var parent = make(parentOf(file), Owner.AGENT)) {
            requireNoFolder(parent, file, path);
            try {
                parent.create(temporary, content);
                parent.setAccess(temporary, mode, owner);
                parent.move(temporary, parent, file.getFileName());
            } finally {
                parent.delete(temporary);
            }
        }
    }

    /** Moves a file that no task can reach so far. */
    public void moveIn(Path source, String path, int mode, Owner owner) throws IOException {
        Path file = resolve(path);
        try (var parent = make(parentOf(file), Owner.AGENT);
                var from = OpenFolder.at(parentOf(source))) {
            requireNoFolder(parent, file, path);
            from.setAccess(source.getFileName(), mode, owner);
            from.move(source.getFileName(), parent, file.getFileName());
        } catch (AtomicMoveNotSupportedException otherFileSystem) {
            try (InputStream content = Files.newInputStream(source)) {
                replace(path, content, mode, owner);
            }
        }
    }

    /**
     * Lets a command run, if it is a file of the allocation: templates and many archives give no execute bit. Whoever can
     * read the file may then run it. A failure is left for the command's start to report.
     *
     * @param workDir empty for the task's folder
     * @param runner who must be able to run it, even if its mode kept them from reading it
     */
    public void permitCommand(String command, String workDir, Owner runner) {
        List<String> places = command.startsWith("/")
                ? List.of(command)
                : List.of("local/" + command, command, workDir + "/" + command);
        for (String place : places) {
            try {
                Path file = resolve(place);
                if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                    makeExecutable(file, runner);
                    return;
                }
            } catch (IOException notOurs) {
                // A link to a program of the host, for one, is not ours to change.
            }
        }
    }

    private void makeExecutable(Path file, Owner runner) throws IOException {
        Map<String, Object> found = Files.readAttributes(file, "unix:mode,uid,gid", LinkOption.NOFOLLOW_LINKS);
        int mode = (int) Objects.requireNonNull(found.get("mode")) & 0777;
        boolean readable = runner.uid() <= 0
                || Objects.equals(found.get("uid"), runner.uid())
                || (mode & (Objects.equals(found.get("gid"), runner.gid()) ? 040 : 04)) != 0;
        int wanted = mode | (readable ? (mode & 0444) >> 2 : 0555);
        if (wanted != mode) {
            try (var parent = OpenFolder.below(root(), parentOf(file))) {
                parent.setAccess(file.getFileName(), wanted, Owner.AGENT);
            }
        }
    }

    /** Makes a folder and those missing above it, all for this owner. */
    public void makeFolder(String path, Owner owner) throws IOException {
        make(resolve(path), owner).close();
    }

    /** Makes a symbolic link, in place of any file. Its target is checked when it is followed. */
    public void link(String path, Path target) throws IOException {
        Path link = unresolved(path);
        Path staging = stagingFolderFor(parentOf(link));
        Path temporary = temporaryName();
        try (var parent = make(parentOf(link), Owner.AGENT);
                var from = OpenFolder.at(staging)) {
            Files.createSymbolicLink(staging.resolve(temporary), target);
            try {
                from.move(temporary, parent, link.getFileName());
            } finally {
                from.delete(temporary);
            }
        }
    }

    /** Deletes a file, a link or a whole folder, if there is one. */
    public void delete(String path) throws IOException {
        Path file = unresolved(path);
        try (var parent = OpenFolder.below(root(), parentOf(file))) {
            parent.delete(file.getFileName());
        } catch (NoSuchFileException absent) {
            return;
        }
    }

    /** Resolves all but the last name. */
    private Path unresolved(String path) throws IOException {
        Path written = permitted(onHost(path), path);
        return permitted(resolve(parentOf(written).toString()).resolve(written.getFileName()), path);
    }

    private Path onHost(String path) throws Escape {
        try {
            Path given = Path.of(path);
            if (given.startsWith(root())) {
                return given.normalize();
            }
            Path inside = Path.of(path.replaceFirst("^/+", ""));
            // Only where the task's folder is its root does that folder's "alloc" lead to the shared one.
            boolean shared =
                    inside.startsWith("alloc") && (given.isAbsolute() || isolation == DriverType.Isolation.OWN_ROOT);
            return (shared ? root() : folder.root()).resolve(inside).normalize();
        } catch (InvalidPathException e) {
            throw new Escape(path, "is not a path: " + e.getReason());
        }
    }

    private Path permitted(Path path, String asked) throws Escape {
        if (!path.startsWith(root()) || path.equals(root())) {
            throw new Escape(asked, "escapes the allocation's folder");
        }
        if (folder.allocation().isSecret(path) && !path.startsWith(folder.root())) {
            throw new Escape(asked, "leads into another task's secrets");
        }
        return path;
    }

    private OpenFolder make(Path wanted, Owner owner) throws IOException {
        OpenFolder current = OpenFolder.at(root());
        for (int depth = root().getNameCount(); depth < wanted.getNameCount(); depth++) {
            try (var parent = current) {
                Path name = wanted.getName(depth);
                if (parent.find(name).isEmpty()) {
                    makeIn(parent, name, stagingFolderFor(wanted), owner);
                }
                current = parent.enter(name);
            }
        }
        return current;
    }

    /** Java cannot make a folder in an open one, but it can move one there. */
    private static void makeIn(OpenFolder parent, Path name, Path staging, Owner owner) throws IOException {
        Path temporary = temporaryName();
        Files.createDirectory(staging.resolve(temporary));
        try (var from = OpenFolder.at(staging)) {
            try {
                from.setAccess(temporary, FOLDER_MODE, owner);
                from.move(temporary, parent, name);
            } catch (IOException e) {
                from.delete(temporary);
                if (parent.find(name).isEmpty()) {
                    throw e;
                }
            }
        }
    }

    /** Returns a folder on the same file system whose own path no task can change. */
    private Path stagingFolderFor(Path path) {
        return path.startsWith(folder.secrets()) ? folder.secrets() : root();
    }

    private Path root() {
        return folder.allocation().root();
    }

    private static void requireNoFolder(OpenFolder parent, Path file, String path) throws IOException {
        if (parent.find(file.getFileName()).filter(it -> it.isDirectory()).isPresent()) {
            throw new IOException("\"" + path + "\" is a folder");
        }
    }

    private static Path temporaryName() {
        return Path.of(".draft-" + UUID.randomUUID());
    }

    private static Path parentOf(Path path) {
        return Objects.requireNonNull(path.getParent());
    }
}

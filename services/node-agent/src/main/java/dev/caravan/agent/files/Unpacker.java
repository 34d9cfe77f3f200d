package dev.caravan.agent.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;

/**
 * An unpacker writes an archive's entries into a folder that no task can reach. No entry is written beyond that folder,
 * wherever its links lead, and no more than the limits allow, whatever sizes the archive declares.
 */
public final class Unpacker {
    /** The archive is at fault, so another try is of no use. */
    public static final class Refused extends IOException {
        private static final long serialVersionUID = 1;

        public Refused(String message) {
            super(message);
        }
    }

    public record Limits(long bytes, long entries) {
        public static final Limits NONE = new Limits(Long.MAX_VALUE, Long.MAX_VALUE);
    }

    private static final int DEEPEST = 128;
    private static final int CHUNK = 64 * 1024;

    private final Path root;
    private final Limits limits;
    private final byte[] buffer = new byte[CHUNK];
    private long bytes;
    private long entries;

    public Unpacker(Path root, Limits limits) {
        this.root = root;
        this.limits = limits;
    }

    /** Refuses at once an archive that says how many entries it has. */
    public void expect(long count) throws Refused {
        if (count > limits.entries()) {
            throw new Refused("it holds more than the limit of " + limits.entries() + " entries");
        }
    }

    /** Writes one entry, and returns its path. */
    public Path add(TarArchiveEntry entry, InputStream content) throws IOException {
        if (entry.isDirectory()) {
            return folder(entry.getName(), entry.getMode());
        } else if (entry.isSymbolicLink()) {
            return link(entry.getName(), entry.getLinkName());
        } else if (entry.isLink()) {
            return hardLink(entry.getName(), entry.getLinkName());
        } else if (entry.isFIFO() || entry.isBlockDevice() || entry.isCharacterDevice()) {
            throw new Refused("the entry \"" + entry.getName() + "\" is a device or a pipe");
        }
        return file(entry.getName(), content, entry.getMode(), entry.getLastModifiedTime());
    }

    public Path folder(String name, int mode) throws IOException {
        Path folder = followed(place(name), name);
        if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
            count();
        }
        makeFolder(folder, name);
        // The agent must still be able to fill it, and to delete it.
        return Files.setAttribute(folder, "unix:mode", (mode & 0777) | 0700);
    }

    /** The set-id bits are dropped. */
    public Path file(String name, InputStream content, int mode, FileTime modified) throws IOException {
        Path file = vacate(name);
        try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
            for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
                requireUninterrupted();
                spend(count);
                out.write(buffer, 0, count);
            }
        }
        Files.setLastModifiedTime(file, modified);
        return Files.setAttribute(file, "unix:mode", (mode & 0777) | 0400);
    }

    /** Where the link leads is judged only if an entry lies behind it. */
    public Path link(String name, String target) throws IOException {
        return Files.createSymbolicLink(vacate(name), path(target));
    }

    private Path hardLink(String name, String target) throws IOException {
        Path original = place(target);
        if (Files.isSymbolicLink(original)) {
            return link(name, Files.readSymbolicLink(original).toString());
        }
        if (!Files.isRegularFile(original, LinkOption.NOFOLLOW_LINKS)) {
            throw new Refused("the entry \"" + name + "\" is a hard link to no file of the archive");
        }
        // A file that was given to tar twice comes again as a link to itself.
        if (place(name).equals(original)) {
            count();
            return original;
        }
        spend(Files.size(original));
        return Files.createLink(vacate(name), original);
    }

    /** A later entry replaces an earlier one of its name, as with tar. */
    private Path vacate(String name) throws IOException {
        Path path = place(name);
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            throw new Refused("the entry \"" + name + "\" is both a folder and a file");
        }
        Files.deleteIfExists(path);
        count();
        return path;
    }

    /** Returns the entry's path, and makes the folders above it. As with tar, an absolute name starts at the top. */
    private Path place(String name) throws IOException {
        Path path = root.resolve(path(name.replaceFirst("^/+", ""))).normalize();
        if (!path.startsWith(root)) {
            throw new Refused("the entry \"" + name + "\" escapes the folder that it is unpacked in");
        }
        Path found = root;
        for (int depth = root.getNameCount(); depth < path.getNameCount(); depth++) {
            found = followed(found, name);
            makeFolder(found, name);
            found = found.resolve(path.getName(depth));
            if (found.getNameCount() - root.getNameCount() > DEEPEST) {
                throw new Refused("an entry lies more than " + DEEPEST + " folders deep");
            }
        }
        return found;
    }

    /** Follows a link to a folder of the archive, such as lib to usr/lib. */
    private Path followed(Path path, String entry) throws IOException {
        if (!Files.isSymbolicLink(path)) {
            return path;
        }
        Path top = root.toRealPath();
        if (!Files.isDirectory(path) || !path.toRealPath().startsWith(top)) {
            throw new Refused("the entry \"" + entry + "\" lies behind a link that leads to no folder of the archive");
        }
        return root.resolve(top.relativize(path.toRealPath()));
    }

    private void makeFolder(Path folder, String entry) throws IOException {
        if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            throw new Refused("the entry \"" + entry + "\" lies behind a file");
        }
        count();
        Files.setAttribute(Files.createDirectory(folder), "unix:mode", 0755);
    }

    private void count() throws IOException {
        requireUninterrupted();
        expect(++entries);
    }

    private void spend(long count) throws Refused {
        bytes += count;
        if (bytes > limits.bytes()) {
            throw new Refused("it unpacks to more than the limit of " + limits.bytes() + " bytes");
        }
    }

    private static Path path(String name) throws Refused {
        try {
            return Path.of(name);
        } catch (InvalidPathException e) {
            throw new Refused("\"" + name + "\" cannot be a path on this node: " + e.getReason());
        }
    }

    private static void requireUninterrupted() throws InterruptedIOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException();
        }
    }
}

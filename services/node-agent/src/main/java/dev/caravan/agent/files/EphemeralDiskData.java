package dev.caravan.agent.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/**
 * Ephemeral disk data is what an allocation passes to its successor: {@code alloc/data} and each task's {@code local}.
 * No task of either may be running while it is moved.
 */
public final class EphemeralDiskData {
    /** A tar that is cut off between two entries looks whole, so the last entry says that it is. */
    private static final String END = "end-of-data";

    private static final String UTF_8 = StandardCharsets.UTF_8.name();

    private EphemeralDiskData() {}

    /** Moves what both have a place for. Doing it again, as after a kill, moves what is left. */
    public static void move(AllocFolder from, AllocFolder to) throws IOException {
        for (Path part : parts(from)) {
            Path target = to.root().resolve(from.root().relativize(part));
            if (Files.isDirectory(target, LinkOption.NOFOLLOW_LINKS)) {
                Disk.deleteTree(target);
                Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
                Files.setAttribute(target, "unix:mode", 0777);
            }
        }
    }

    /** Sockets, pipes and devices are left out. */
    public static void write(AllocFolder from, OutputStream out) throws IOException {
        var tar = new TarArchiveOutputStream(out, UTF_8);
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
        for (Path part : parts(from)) {
            Files.walkFileTree(part, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
                        throws IOException {
                    return visitFile(folder, attributes);
                }

                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                    if (!attributes.isOther()) {
                        put(tar, from.root().relativize(file).toString(), file, attributes);
                    }
                    return FileVisitResult.CONTINUE;
                }
            });
        }
        tar.putArchiveEntry(new TarArchiveEntry(END));
        tar.closeArchiveEntry();
        tar.finish();
        out.flush();
    }

    /** Unpacks what {@link #write} wrote into an empty folder, with its owners if the agent may give files away. */
    public static void read(InputStream in, AllocFolder into) throws IOException {
        var unpacking = new Unpacker(into.root(), Unpacker.Limits.NONE);
        boolean root = Objects.equals(Files.getAttribute(into.root(), "unix:uid"), 0);
        var tar = new TarArchiveInputStream(in, UTF_8);
        for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
            if (entry.getName().equals(END)) {
                return;
            }
            Path written = unpacking.add(entry, tar);
            if (root) {
                Files.setAttribute(written, "unix:uid", (int) entry.getLongUserId(), LinkOption.NOFOLLOW_LINKS);
                Files.setAttribute(written, "unix:gid", (int) entry.getLongGroupId(), LinkOption.NOFOLLOW_LINKS);
            }
        }
        throw new IOException("the transfer was cut short");
    }

    private static void put(TarArchiveOutputStream tar, String name, Path file, BasicFileAttributes kind)
            throws IOException {
        TarArchiveEntry entry;
        if (kind.isSymbolicLink()) {
            entry = new TarArchiveEntry(name, TarConstants.LF_SYMLINK);
            entry.setLinkName(Files.readSymbolicLink(file).toString());
        } else {
            entry = new TarArchiveEntry(kind.isDirectory() ? name + "/" : name);
            entry.setSize(kind.isDirectory() ? 0 : kind.size());
        }
        Map<String, Object> unix = Files.readAttributes(file, "unix:mode,uid,gid", LinkOption.NOFOLLOW_LINKS);
        entry.setMode(number(unix, "mode"));
        entry.setUserId(Integer.toUnsignedLong(number(unix, "uid")));
        entry.setGroupId(Integer.toUnsignedLong(number(unix, "gid")));
        entry.setLastModifiedTime(kind.lastModifiedTime());
        tar.putArchiveEntry(entry);
        if (kind.isRegularFile()) {
            try (InputStream content = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
                content.transferTo(tar);
            }
        }
        tar.closeArchiveEntry();
    }

    private static int number(Map<String, Object> attributes, String name) {
        return (Integer) Objects.requireNonNull(attributes.get(name));
    }

    /** Returns the folders that hold the data, except those that a task has replaced by links. */
    private static List<Path> parts(AllocFolder folder) throws IOException {
        var parts = new ArrayList<Path>();
        for (Path each : Disk.list(folder.root(), "*")) {
            Path part = each.resolve(each.equals(folder.shared()) ? "data" : "local");
            if (Files.isDirectory(each, LinkOption.NOFOLLOW_LINKS)
                    && Files.isDirectory(part, LinkOption.NOFOLLOW_LINKS)) {
                parts.add(part);
            }
        }
        return parts;
    }
}

package dev.caravan.agent.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * An open folder is held by its descriptor, so that a task gains nothing by swapping its path for a link. No method
 * follows a link.
 */
public final class OpenFolder implements AutoCloseable {
    private final SecureDirectoryStream<Path> stream;

    private OpenFolder(SecureDirectoryStream<Path> stream) {
        this.stream = stream;
    }

    /** @param trusted a path that no task can change */
    @SuppressWarnings("StreamResourceLeak") // The stream is closed with this object.
    public static OpenFolder at(Path trusted) throws IOException {
        return new OpenFolder((SecureDirectoryStream<Path>) Files.newDirectoryStream(trusted));
    }

    /** Opens {@code folder}, which lies in {@code trusted}, step by step. */
    public static OpenFolder below(Path trusted, Path folder) throws IOException {
        OpenFolder current = at(trusted);
        for (int depth = trusted.getNameCount(); depth < folder.getNameCount(); depth++) {
            try (var parent = current) {
                current = parent.enter(folder.getName(depth));
            }
        }
        return current;
    }

    public OpenFolder enter(Path name) throws IOException {
        // Opening a pipe could block for ever.
        if (!attributes(name).isDirectory()) {
            throw new NotDirectoryException(name.toString());
        }
        return new OpenFolder(stream.newDirectoryStream(name, LinkOption.NOFOLLOW_LINKS));
    }

    /** Lists the folder, which can be done only once. */
    public List<Path> names() {
        var names = new ArrayList<Path>();
        stream.forEach(each -> names.add(each.getFileName()));
        names.sort(null);
        return names;
    }

    public PosixFileAttributes attributes(Path name) throws IOException {
        return view(name).readAttributes();
    }

    public Optional<PosixFileAttributes> find(Path name) throws IOException {
        try {
            return Optional.of(attributes(name));
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        }
    }

    public SeekableByteChannel read(Path name) throws IOException {
        if (!attributes(name).isRegularFile()) {
            throw new IOException("\"" + name + "\" is not a regular file");
        }
        return stream.newByteChannel(name, Set.of(StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS));
    }

    /** Makes a file that only the agent can read so far. It is synced, since a note may come to vouch for it. */
    void create(Path name, InputStream content) throws IOException {
        try (var file = (FileChannel) stream.newByteChannel(
                name,
                Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS),
                PosixFilePermissions.asFileAttribute(permissions(0600)))) {
            content.transferTo(Channels.newOutputStream(file));
            file.force(false);
        }
    }

    /** Opens a file for appending, and makes it if need be. */
    SeekableByteChannel append(Path name) throws IOException {
        // A channel cannot both read and append, and opening a pipe only to write could block.
        var channel = stream.newByteChannel(
                name,
                Set.of(
                        StandardOpenOption.CREATE,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        LinkOption.NOFOLLOW_LINKS));
        return channel.position(channel.size());
    }

    /** The set-id and sticky bits are dropped. */
    void setAccess(Path name, int mode, Owner owner) throws IOException {
        PosixFileAttributeView view = view(name);
        var lookup = FileSystems.getDefault().getUserPrincipalLookupService();
        if (owner.uid() != Owner.UNCHANGED) {
            view.setOwner(lookup.lookupPrincipalByName(Integer.toString(owner.uid())));
        }
        if (owner.gid() != Owner.UNCHANGED) {
            view.setGroup(lookup.lookupPrincipalByGroupName(Integer.toString(owner.gid())));
        }
        view.setPermissions(permissions(mode));
    }

    /** Replaces what has that name, at once. */
    public void move(Path name, OpenFolder target, Path newName) throws IOException {
        stream.move(name, target.stream, newName);
    }

    /** Deletes a file, or a folder with all that is in it. */
    void delete(Path name) throws IOException {
        Optional<PosixFileAttributes> found = find(name);
        if (found.isPresent() && found.get().isDirectory()) {
            try (var inner = enter(name)) {
                for (Path each : inner.names()) {
                    inner.delete(each);
                }
            }
            stream.deleteDirectory(name);
        } else if (found.isPresent()) {
            stream.deleteFile(name);
        }
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }

    public static int mode(Set<PosixFilePermission> permissions) {
        int mode = 0;
        for (PosixFilePermission each : PosixFilePermission.values()) {
            mode = mode << 1 | (permissions.contains(each) ? 1 : 0);
        }
        return mode;
    }

    private static Set<PosixFilePermission> permissions(int mode) {
        var permissions = EnumSet.noneOf(PosixFilePermission.class);
        int bit = 0400;
        for (PosixFilePermission each : PosixFilePermission.values()) {
            if ((mode & bit) != 0) {
                permissions.add(each);
            }
            bit >>= 1;
        }
        return permissions;
    }

    private PosixFileAttributeView view(Path name) {
        return stream.getFileAttributeView(name, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
    }
}

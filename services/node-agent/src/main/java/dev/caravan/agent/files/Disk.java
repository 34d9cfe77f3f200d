package dev.caravan.agent.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This class writes, lists and deletes files in the agent's own folders. A kill cannot leave a replaced file half
 * written.
 */
public final class Disk {
    private static final String TEMPORARY = ".new";
    private static final int SYNCS_AT_ONCE = 16;

    private Disk() {}

    /** Replaces a file whole. It survives the agent's death, though perhaps not the machine's. */
    public static void replace(Path file, byte[] content) throws IOException {
        replace(file, content, false);
    }

    /** Replaces a file whole, and returns once that would survive a power cut. */
    public static void replaceDurably(Path file, byte[] content) throws IOException {
        replace(file, content, true);
        sync(file.resolveSibling("."));
    }

    /** Returns once a file's content, or the names in a folder, would survive a power cut. */
    public static void sync(Path path) throws IOException {
        try (var channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    /** Syncs every file of a folder that no task can reach. Syncs that run together share a commit of the journal. */
    public static void syncTree(Path root) throws IOException, InterruptedException {
        try (Stream<Path> tree = Files.walk(root);
                var threads = Executors.newFixedThreadPool(SYNCS_AT_ONCE)) {
            List<Callable<Path>> syncs = tree.filter(path -> Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS))
                    .<Callable<Path>>map(file -> () -> {
                        sync(file);
                        return file;
                    })
                    .toList();
            for (Future<Path> done : threads.invokeAll(syncs)) {
                done.get();
            }
        } catch (ExecutionException e) {
            throw new IOException("a file cannot be written to disk: " + e.getCause(), e);
        }
    }

    /** Adds to a file that exists. A kill can leave a part of the content there. */
    public static void append(Path file, byte[] content, boolean durably) throws IOException {
        write(file, content, durably, StandardOpenOption.APPEND);
    }

    /** Deletes what a killed agent had half written. Nothing may be writing in the folder. */
    public static void deleteTemporaryFiles(Path folder) throws IOException {
        for (Path temporary : list(folder, "*" + TEMPORARY)) {
            Files.deleteIfExists(temporary);
        }
    }

    public static Path folder(Path path, int mode) throws IOException {
        Files.createDirectories(path);
        return Files.setAttribute(path, "unix:mode", mode);
    }

    public static List<Path> list(Path folder, String glob) throws IOException {
        var found = new ArrayList<Path>();
        try (var entries = Files.newDirectoryStream(folder, glob)) {
            entries.forEach(found::add);
        }
        return found;
    }

    /** Follows no link. */
    public static void deleteTree(Path root) throws IOException {
        if (!Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                Files.delete(file);
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException failure) throws IOException {
                Files.delete(folder);
                return FileVisitResult.CONTINUE;
            }
        });
    }

    private static void replace(Path file, byte[] content, boolean durably) throws IOException {
        Path temporary = file.resolveSibling(file.getFileName() + TEMPORARY);
        try {
            write(
                    temporary,
                    content,
                    durably,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.TRUNCATE_EXISTING);
        } catch (IOException e) {
            // An agent rewrites some files at each start, and must start on a full disk too.
            if (durably
                    || file.toFile().length() != content.length
                    || !Arrays.equals(Files.readAllBytes(file), content)) {
                throw e;
            }
            Files.deleteIfExists(temporary);
            return;
        }
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static void write(Path file, byte[] content, boolean durably, OpenOption... how) throws IOException {
        try (var channel = FileChannel.open(file, how)) {
            for (var bytes = ByteBuffer.wrap(content); bytes.hasRemaining(); ) {
                channel.write(bytes);
            }
            if (durably) {
                channel.force(true);
            }
        }
    }
}

package dev.caravan.agent.artifacts;

import dev.caravan.agent.background.BlockingAction;
import dev.caravan.agent.budget.TaskBudget;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.files.Unpacker;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A download brings one artifact, verified and unpacked, into a folder that no task can reach.
 *
 * @param headers with the source's credentials
 */
record Download(
        ArtifactSource source,
        Map<String, String> headers,
        boolean insecure,
        ArtifactLimits limits,
        TaskBudget budget) {
    /** A download has no mode of its own, and is often a program. */
    static final int FILE_MODE = 0755;

    private static final int TRIES = 3;
    private static final int LARGEST_CHECKSUM_FILE = 1 << 20;

    Download {
        var all = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        if (!source.credentials().isEmpty()) {
            all.put("Authorization", source.credentials());
        }
        all.putAll(headers);
        headers = all;
    }

    /** Returns the folder, within {@code work}, that holds what was asked for. */
    Path into(Path work) throws IOException, InterruptedException {
        Optional<ArchiveType> archiveType =
                source.protocol() == ArtifactSource.Protocol.HTTP ? ArchiveType.of(source) : Optional.empty();
        Path tree = work.resolve("tree");
        Path file = work.resolve("download");
        for (int tried = 1; ; tried++) {
            try (var _ = budget.awaitDownload()) {
                Disk.deleteTree(work);
                Disk.folder(work, 0700);
                withTimeout(() -> fetch(work, tree, file));
                break;
            } catch (IOException e) {
                if (e instanceof ArtifactFailure || tried == TRIES) {
                    throw e;
                }
                Thread.sleep(limits.firstPause().multipliedBy(tried));
            }
        }
        if (source.protocol() == ArtifactSource.Protocol.HTTP) {
            Files.createDirectory(tree);
            if (archiveType.isPresent()) {
                unpack(archiveType.get().asFoundIn(file), file, tree);
            } else {
                Files.move(Files.setAttribute(file, "unix:mode", FILE_MODE), tree.resolve(fileName()));
            }
        }
        return subfolder(tree);
    }

    @Override
    public String toString() {
        return source.toString();
    }

    private void fetch(Path work, Path tree, Path file) throws IOException, InterruptedException {
        if (source.protocol() == ArtifactSource.Protocol.GIT) {
            new GitCloner(source, headers, insecure, limits.downloadBytes(), work).cloneTo(tree);
            return;
        }
        try (var http = new HttpFetcher(source.url(), headers, insecure)) {
            Optional<Checksum> checksum = checksum(http, file);
            http.fetch(source.url(), file, limits.downloadBytes(), ArchiveType.isGzipped(source));
            if (checksum.isPresent()) {
                checksum.get().verify(file);
            }
        }
    }

    private Optional<Checksum> checksum(HttpFetcher http, Path scratch) throws IOException, InterruptedException {
        String written = source.option("checksum").orElse("");
        if (!written.startsWith("file:")) {
            return written.isEmpty() ? Optional.empty() : Optional.of(Checksum.parse(written));
        }
        URI list = ArtifactSource.parse(written.substring("file:".length()), Map.of())
                .url();
        http.fetch(list, scratch, LARGEST_CHECKSUM_FILE, false);
        return Optional.of(
                Checksum.find(new String(Files.readAllBytes(scratch), StandardCharsets.UTF_8), source.name()));
    }

    private void withTimeout(BlockingAction transfer) throws IOException, InterruptedException {
        var task = new FutureTask<>(() -> {
            transfer.run();
            return true;
        });
        Thread thread = Thread.startVirtualThread(task);
        try {
            task.get(limits.timeout().toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw ArtifactFailure.retryable(
                    "it took longer than the limit of " + limits.timeout().toSeconds() + " s");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        } finally {
            thread.interrupt();
            thread.join();
        }
    }

    private void unpack(ArchiveType archiveType, Path file, Path tree) throws IOException, InterruptedException {
        try (var _ = budget.awaitUnpacking(archiveType.heapBytes(file))) {
            archiveType.unpack(file, fileName(), new Unpacker(tree, limits.unpacked()));
        } catch (Unpacker.Refused e) {
            throw ArtifactFailure.permanent(String.valueOf(e.getMessage()));
        } catch (IOException | RuntimeException e) {
            throw ArtifactFailure.retryable("it cannot be unpacked as " + archiveType.ending() + ": "
                    + (e.getMessage() == null ? "it is cut short" : e.getMessage()));
        }
        if (Disk.list(tree, "*").isEmpty()) {
            throw ArtifactFailure.retryable("the " + archiveType.ending() + " archive is empty");
        }
    }

    private String fileName() throws ArtifactFailure {
        String name = source.option("filename").orElse(source.name().isEmpty() ? "download" : source.name());
        if (name.contains("/") || name.matches("\\.{1,2}")) {
            throw ArtifactFailure.permanent("\"" + name + "\" cannot be a file's name");
        }
        try {
            return Path.of(name).toString();
        } catch (InvalidPathException e) {
            throw ArtifactFailure.permanent("\"" + name + "\" cannot be a file's name on this node");
        }
    }

    /** Each name in the subfolder's path may hold a {@code *}, which must match one entry. */
    private Path subfolder(Path tree) throws IOException {
        Path found = tree;
        for (String name : source.subfolder().split("/", -1)) {
            if (name.isEmpty() || name.equals(".")) {
                continue;
            }
            String pattern =
                    Stream.of(name.split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
            List<Path> matches = !Files.isDirectory(found, LinkOption.NOFOLLOW_LINKS)
                    ? List.of()
                    : Disk.list(found, "*").stream()
                            .filter(each -> each.getFileName().toString().matches(pattern))
                            .toList();
            if (matches.size() != 1) {
                throw ArtifactFailure.retryable("\"" + source.subfolder() + "\" matches " + matches.size()
                        + " of its entries, and must match one");
            }
            found = matches.getFirst();
        }
        return found;
    }
}

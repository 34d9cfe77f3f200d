package dev.caravan.agent.api.edge;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.agent.alloc.AllocHandle;
import dev.caravan.agent.files.AllocFolder;
import dev.caravan.agent.files.ConfinedFolder;
import dev.caravan.agent.files.EphemeralDiskData;
import dev.caravan.agent.files.LogFiles;
import dev.caravan.agent.files.LogReader;
import dev.caravan.events.internal.DiskTransfer;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.json.Json;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** The file routes serve an allocation's files and logs under {@code /v1/client/fs}. */
final class FileRoutes {
    private record FileInfo(
            String name,
            @JsonProperty("IsDir") boolean folder,
            long size,
            String fileMode,
            Instant modTime,
            String contentType) {}

    private interface FrameSource {
        Optional<LogReader.Frame> next() throws IOException;
    }

    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);
    /** An empty frame after this many idle looks keeps proxies from closing the stream. */
    private static final int POLLS_PER_HEARTBEAT = 50;

    private static final int CHUNK = 64 * 1024;

    private FileRoutes() {}

    static void list(ClientRequest request) throws IOException {
        request.answer(request.allocation().files().list(request.text("path")).stream()
                .map(FileRoutes::info)
                .toList());
    }

    static void stat(ClientRequest request) throws IOException {
        request.answer(info(request.allocation().files().stat(request.text("path"))));
    }

    /**
     * Serves both cat and readat. The answer is always plain text: the file is a task's, and the reader may be a
     * browser.
     */
    static void read(ClientRequest request) throws IOException, InterruptedException {
        try (SeekableByteChannel file = request.allocation().files().read(request.text("path"))) {
            file.position(request.number("offset"));
            long end = request.number("limit") > 0
                    ? Math.min(file.size(), file.position() + request.number("limit"))
                    : file.size();
            request.response().putHeader("X-Content-Type-Options", "nosniff");
            request.stream("text/plain");
            for (byte[] bytes = LogReader.readUpTo(file, end);
                    bytes.length > 0;
                    bytes = LogReader.readUpTo(file, end)) {
                request.write(bytes);
            }
            request.response().end();
        }
    }

    static void follow(ClientRequest request) throws IOException, InterruptedException {
        String path = request.text("path");
        try (SeekableByteChannel file = request.allocation().files().read(path)) {
            long offset = Math.min(request.number("offset"), file.size());
            file.position(isFromEnd(request) ? file.size() - offset : offset);
            FrameSource frames = () -> {
                // The file was truncated, and is being written anew.
                if (file.position() > file.size()) {
                    file.position(0);
                }
                byte[] bytes = LogReader.readUpTo(file, file.size());
                return bytes.length == 0
                        ? Optional.empty()
                        : Optional.of(new LogReader.Frame(bytes, path, file.position()));
            };
            send(request, frames, () -> !request.text("follow").equals("false"));
        }
    }

    static void logs(ClientRequest request) throws IOException, InterruptedException {
        AllocHandle allocation = request.allocation();
        String task = request.text("task");
        TaskState state = allocation.task(task);
        var output = switch (request.text("type")) {
            case "stdout" -> LogFiles.Output.STDOUT;
            case "stderr" -> LogFiles.Output.STDERR;
            default -> throw new IllegalArgumentException("type must be stdout or stderr");
        };
        if (state.startedAt() == null) {
            throw new NoSuchFileException(null, null, "task \"" + task + "\" not started yet. No logs available");
        }
        var reader = new LogReader(
                new LogFiles(allocation.files(), task, output), request.number("offset"), isFromEnd(request));
        send(
                request,
                reader::next,
                () -> request.flag("follow") && allocation.task(task).state() != TaskState.Phase.DEAD);
    }

    /** Sends the allocation's ephemeral disk to its successor on another node. */
    static void ephemeralDisk(ClientRequest request) throws IOException, InterruptedException {
        Optional<AllocFolder> folder = request.agent()
                .allocations()
                .dataForSuccessor(request.allocation().id());
        if (folder.isEmpty()) {
            request.response().setStatusCode(DiskTransfer.NOT_YET).end("its tasks have not all exited yet");
            return;
        }
        request.stream("application/x-tar");
        EphemeralDiskData.write(folder.get(), new BufferedOutputStream(request.output(), CHUNK));
        request.response().end();
    }

    private static void send(ClientRequest request, FrameSource frames, BooleanSupplier following)
            throws IOException, InterruptedException {
        boolean plain = request.flag("plain");
        request.stream(plain ? "text/plain" : "application/json");
        for (int idle = 0; !request.response().closed(); ) {
            // This is asked before reading, so that what a task wrote as it died is still sent.
            boolean more = following.getAsBoolean();
            Optional<LogReader.Frame> frame = frames.next();
            if (frame.isPresent()) {
                request.write(plain ? frame.get().data() : Json.bytes(frame.get()));
            } else if (!more) {
                request.response().end();
                return;
            } else {
                if (++idle % POLLS_PER_HEARTBEAT == 0 && !plain) {
                    request.write(Json.bytes(Map.of()));
                }
                Thread.sleep(POLL_INTERVAL);
            }
        }
    }

    private static boolean isFromEnd(ClientRequest request) {
        return switch (request.text("origin")) {
            case "", "start" -> false;
            case "end" -> true;
            default -> throw new IllegalArgumentException("origin must be start or end");
        };
    }

    private static FileInfo info(ConfinedFolder.Entry entry) {
        var it = entry.attributes();
        String kind = it.isDirectory() ? "d" : it.isSymbolicLink() ? "L" : it.isRegularFile() ? "-" : "?";
        return new FileInfo(
                entry.name(),
                it.isDirectory(),
                it.size(),
                kind + PosixFilePermissions.toString(it.permissions()),
                it.lastModifiedTime().toInstant(),
                it.isDirectory() ? "inode/directory" : "text/plain");
    }
}

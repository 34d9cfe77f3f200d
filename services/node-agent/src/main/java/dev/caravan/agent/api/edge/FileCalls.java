package dev.caravan.agent.api.edge;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.agent.alloc.AllocHandle;
import dev.caravan.agent.files.AllocFolder;
import dev.caravan.agent.files.ConfinedFolder;
import dev.caravan.agent.files.KeptData;
import dev.caravan.agent.files.LogFiles;
import dev.caravan.agent.files.LogReader;
import dev.caravan.events.internal.DiskTransfer;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.json.Json;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** {@code /v1/client/fs}: an allocation's files and logs. */
final class FileCalls {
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

    private static final Duration LOOK_AGAIN = Duration.ofMillis(100);
    /** An empty frame after this many idle looks keeps proxies from closing the stream. */
    private static final int LOOKS_PER_HEARTBEAT = 50;

    private static final int CHUNK = 64 * 1024;

    private FileCalls() {}

    static void list(Call call) throws IOException {
        call.answer(call.allocation().files().list(call.text("path")).stream()
                .map(FileCalls::info)
                .toList());
    }

    static void stat(Call call) throws IOException {
        call.answer(info(call.allocation().files().stat(call.text("path"))));
    }

    /** Serves both cat and readat. Never as HTML or the like: the file is a task's, and the reader may be a browser. */
    static void read(Call call) throws IOException, InterruptedException {
        try (SeekableByteChannel file = call.allocation().files().read(call.text("path"))) {
            file.position(call.number("offset"));
            long end = call.number("limit") > 0
                    ? Math.min(file.size(), file.position() + call.number("limit"))
                    : file.size();
            call.response().putHeader("X-Content-Type-Options", "nosniff");
            call.stream("text/plain");
            for (byte[] bytes = chunk(file, end); bytes.length > 0; bytes = chunk(file, end)) {
                call.write(bytes);
            }
            call.response().end();
        }
    }

    static void follow(Call call) throws IOException, InterruptedException {
        String path = call.text("path");
        try (SeekableByteChannel file = call.allocation().files().read(path)) {
            long offset = Math.min(call.number("offset"), file.size());
            file.position(isFromEnd(call) ? file.size() - offset : offset);
            FrameSource frames = () -> {
                // It was truncated, and is being written anew.
                if (file.position() > file.size()) {
                    file.position(0);
                }
                byte[] bytes = chunk(file, file.size());
                return bytes.length == 0
                        ? Optional.empty()
                        : Optional.of(new LogReader.Frame(bytes, path, file.position()));
            };
            send(call, frames, () -> !call.text("follow").equals("false"));
        }
    }

    static void logs(Call call) throws IOException, InterruptedException {
        AllocHandle allocation = call.allocation();
        String task = call.text("task");
        TaskState state = allocation.task(task);
        var output = switch (call.text("type")) {
            case "stdout" -> LogFiles.Output.STDOUT;
            case "stderr" -> LogFiles.Output.STDERR;
            default -> throw new IllegalArgumentException("type must be stdout or stderr");
        };
        if (state.startedAt() == null) {
            throw new NoSuchFileException(null, null, "task \"" + task + "\" not started yet. No logs available");
        }
        var reader =
                new LogReader(new LogFiles(allocation.files(), task, output), call.number("offset"), isFromEnd(call));
        send(
                call,
                reader::next,
                () -> call.flag("follow") && allocation.task(task).state() != TaskState.Phase.DEAD);
    }

    /** For the allocation's successor on another node. */
    static void legacy(Call call) throws IOException, InterruptedException {
        Optional<AllocFolder> folder =
                call.agent().allocations().legacy(call.allocation().id());
        if (folder.isEmpty()) {
            call.response().setStatusCode(DiskTransfer.NOT_YET).end("its tasks have not all exited yet");
            return;
        }
        call.stream("application/x-tar");
        KeptData.write(folder.get(), new BufferedOutputStream(call.output(), CHUNK));
        call.response().end();
    }

    private static void send(Call call, FrameSource frames, BooleanSupplier following)
            throws IOException, InterruptedException {
        boolean plain = call.flag("plain");
        call.stream(plain ? "text/plain" : "application/json");
        for (int idle = 0; !call.response().closed(); ) {
            // Asked before reading, so that what a task wrote as it died is still sent.
            boolean more = following.getAsBoolean();
            Optional<LogReader.Frame> frame = frames.next();
            if (frame.isPresent()) {
                call.write(plain ? frame.get().data() : Json.bytes(frame.get()));
            } else if (!more) {
                call.response().end();
                return;
            } else {
                if (++idle % LOOKS_PER_HEARTBEAT == 0 && !plain) {
                    call.write(Json.bytes(Map.of()));
                }
                Thread.sleep(LOOK_AGAIN);
            }
        }
    }

    private static boolean isFromEnd(Call call) {
        return switch (call.text("origin")) {
            case "", "start" -> false;
            case "end" -> true;
            default -> throw new IllegalArgumentException("origin must be start or end");
        };
    }

    private static byte[] chunk(SeekableByteChannel file, long end) throws IOException {
        var buffer = ByteBuffer.allocate(Math.clamp(end - file.position(), 0, CHUNK));
        file.read(buffer);
        return Arrays.copyOf(buffer.array(), buffer.position());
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

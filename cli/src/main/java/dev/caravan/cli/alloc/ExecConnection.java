package dev.caravan.cli.alloc;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.terminal.Terminal;
import dev.caravan.model.json.Json;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** An exec connection joins this process's three streams to a command in a task, over the API's exec WebSocket. */
final class ExecConnection implements WebSocket.Listener {
    /** Java has no supported way to hear that a window was resized, so the size is polled. */
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);
    /** An empty frame after this many polls keeps proxies from closing a quiet connection. */
    private static final int POLLS_PER_HEARTBEAT = 20;

    private final CompletableFuture<Integer> status = new CompletableFuture<>();
    private final StringBuilder message = new StringBuilder();
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private final OutputStream err = new FileOutputStream(FileDescriptor.err);

    /** Returns the command's exit status. The path must already have a query. */
    static int run(ApiClient api, String path, boolean terminal) {
        var connection = new ExecConnection();
        WebSocket socket = api.endpoint()
                .webSocket(
                        "/v1" + path + "&tty=" + terminal + "&namespace=" + HttpEndpoint.escape(api.namespace()),
                        connection);
        try (RawTerminal raw = terminal ? new RawTerminal() : null) {
            Thread.ofPlatform()
                    .daemon()
                    .start(() -> connection.sendSizesAndHeartbeats(socket, Optional.ofNullable(raw)));
            return connection.status.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof CommandFailure failure
                    ? failure
                    : new CommandFailure("the connection broke.", e);
        } finally {
            socket.abort();
        }
    }

    @Override
    public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
        message.append(part);
        if (last) {
            receive(Json.read(message.toString(), JsonNode.class));
            message.setLength(0);
        }
        socket.request(1);
        return null;
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket socket, int code, String reason) {
        status.completeExceptionally(
                new CommandFailure(reason.isEmpty() ? "the session ended before its command did." : reason));
        return null;
    }

    @Override
    public void onError(WebSocket socket, Throwable failure) {
        status.completeExceptionally(failure);
    }

    private void receive(JsonNode frame) {
        try {
            copy(frame.at("/stdout/data"), out);
            copy(frame.at("/stderr/data"), err);
        } catch (IOException readerHasGone) {
            status.complete(Terminal.READER_GONE);
        }
        if (frame.path("exited").asBoolean()) {
            status.complete(frame.at("/result/exit_code").asInt());
        }
    }

    private static void copy(JsonNode data, OutputStream to) throws IOException {
        if (data.isTextual()) {
            to.write(data.binaryValue());
        }
    }

    private void sendSizesAndHeartbeats(WebSocket socket, Optional<RawTerminal> raw) {
        Object sent = Map.of();
        for (int polls = 0; !status.isDone(); polls++) {
            Object size = raw.flatMap(RawTerminal::size)
                    .map(it -> Map.of("tty_size", it))
                    .orElse(Map.of());
            if (!size.equals(sent) || polls % POLLS_PER_HEARTBEAT == 0) {
                send(socket, size.equals(sent) ? Map.of() : size);
                sent = size;
            }
            // Input starts only now, so that the command knows its size before the first key.
            if (polls == 0) {
                Thread.ofPlatform().daemon().start(() -> sendInput(socket));
            }
            try {
                Thread.sleep(POLL_INTERVAL);
            } catch (InterruptedException e) {
                return;
            }
        }
    }

    private void sendInput(WebSocket socket) {
        InputStream in = new FileInputStream(FileDescriptor.in);
        byte[] buffer = new byte[16 * 1024];
        try {
            for (int count = in.read(buffer); count >= 0 && !status.isDone(); count = in.read(buffer)) {
                send(socket, Map.of("stdin", Map.of("data", Arrays.copyOf(buffer, count))));
            }
        } catch (IOException unreadable) {
            // An input that cannot be read has ended.
        }
        send(socket, Map.of("stdin", Map.of("close", true)));
    }

    /** A WebSocket takes one message at a time. If it has closed, its listener hears why. */
    private synchronized void send(WebSocket socket, Object frame) {
        socket.sendText(Json.text(frame), true).exceptionally(_ -> socket).join();
    }
}

package dev.caravan.agent.api.edge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.alloc.AllocHandle;
import dev.caravan.agent.driver.Command;
import dev.caravan.agent.driver.WindowSize;
import dev.caravan.model.json.Json;
import dev.caravan.model.text.Texts;
import io.vertx.core.http.ServerWebSocket;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * An exec socket serves {@code alloc exec}: a command's three streams and its window size, as JSON frames on a
 * WebSocket.
 */
final class ExecSocket {
    private static final short NORMAL = 1000;
    private static final short FAILED = 1011;
    /** A close frame has room for 123 bytes of reason. A reason is made ASCII first, so each character is one. */
    private static final int LONGEST_REASON = 120;

    private static final int LARGEST_WINDOW = 0xFFFF;
    private static final int CHUNK = 16 * 1024;

    private final ServerWebSocket socket;
    private final Command command;

    private ExecSocket(ServerWebSocket socket, Command command) {
        this.socket = socket;
        this.command = command;
    }

    /** Errors travel as the reason for closing, because that is what the nomad CLI shows. */
    static void serve(ClientRequest request) throws IOException, InterruptedException {
        AllocHandle allocation = request.allocation();
        List<String> words = words(request.text("command"));
        ServerWebSocket socket =
                ClientRequest.await(request.context().request().toWebSocket().map(it -> it.pause()));
        try {
            if (request.agent().isRemoteExecDisabled()) {
                throw new IllegalArgumentException(
                        "this node runs no commands: caravan.node.disable-remote-exec is set");
            }
            String task = request.text("task");
            try (Command command = request.flag("tty")
                    ? allocation.execInTerminal(task, words, WindowSize.DEFAULT)
                    : allocation.exec(task, words)) {
                new ExecSocket(socket, command).run();
            } catch (IllegalStateException closedByTheClient) {
                return;
            }
            socket.close(NORMAL);
        } catch (IOException | IllegalArgumentException e) {
            String reason = String.valueOf(e.getMessage()).replaceAll("[^ -~]", "?");
            socket.close(FAILED, Texts.cut(reason, LONGEST_REASON));
        } finally {
            // The client's answer to the close must still be read.
            socket.resume();
        }
    }

    private static List<String> words(String json) {
        try {
            List<String> words = List.of(Json.read(json, String[].class));
            if (!words.isEmpty()) {
                return words;
            }
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("command must be a JSON array of strings", e);
        }
        throw new IllegalArgumentException("command is empty");
    }

    private void run() throws IOException, InterruptedException {
        socket.closeHandler(_ -> command.close());
        OutputStream stdin = command.stdin();
        // Messages are taken one at a time, so that a command that does not read holds up the client and fills no
        // memory.
        socket.textMessageHandler(text -> {
            socket.pause();
            Thread.startVirtualThread(() -> {
                feed(stdin, text);
                socket.resume();
            });
        });
        socket.resume();
        Thread errors = Thread.startVirtualThread(() -> forward("stderr", command.stderr()));
        forward("stdout", command.stdout());
        errors.join();
        send(Map.of("exited", true, "result", Map.of("exit_code", command.exitCode())));
    }

    private void feed(OutputStream stdin, String message) {
        try {
            JsonNode frame = Json.MAPPER.readTree(message);
            int rows = frame.at("/tty_size/height").asInt();
            int columns = frame.at("/tty_size/width").asInt();
            if (rows > 0 && columns > 0) {
                command.resize(new WindowSize(Math.min(rows, LARGEST_WINDOW), Math.min(columns, LARGEST_WINDOW)));
            }
            JsonNode input = frame.path("stdin");
            if (input.path("data").isTextual()) {
                stdin.write(input.path("data").binaryValue());
                stdin.flush();
            }
            if (input.path("close").asBoolean()) {
                stdin.close();
            }
        } catch (IOException notReading) {
            return;
        }
    }

    private void forward(String name, InputStream output) {
        byte[] buffer = new byte[CHUNK];
        try {
            for (int count = output.read(buffer); count >= 0; count = output.read(buffer)) {
                send(Map.of(name, Map.of("data", Arrays.copyOf(buffer, count))));
            }
            send(Map.of(name, Map.of("close", true)));
        } catch (IOException | InterruptedException | IllegalStateException gone) {
            command.close();
        }
    }

    private void send(Map<String, Object> frame) throws IOException, InterruptedException {
        ClientRequest.await(socket.writeTextMessage(Json.text(frame)));
    }
}

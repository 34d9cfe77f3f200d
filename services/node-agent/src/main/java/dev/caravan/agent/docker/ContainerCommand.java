package dev.caravan.agent.docker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.driver.Command;
import dev.caravan.agent.driver.TerminalInput;
import dev.caravan.agent.driver.WindowSize;
import dev.caravan.agent.files.LogFiles;
import dev.caravan.agent.http.SocketExchange;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A container command runs in a running container. */
final class ContainerCommand implements Command {
    private static final Duration SETTLE = Duration.ofMillis(20);

    private final EngineClient engine;
    private final String container;
    private final String id;
    private final boolean terminal;
    private final SocketExchange exchange;
    private final Pipe stdout = Pipe.open();
    private final Pipe stderr = Pipe.open();
    private final Thread splitter;
    private volatile boolean closed;
    private volatile boolean exited;

    /** @param size null for no terminal */
    ContainerCommand(EngineClient engine, String container, List<String> words, @Nullable WindowSize size)
            throws IOException {
        this.engine = engine;
        this.container = container;
        terminal = size != null;
        var request = new HashMap<String, Object>(
                Map.of("Cmd", words, "AttachStdin", true, "AttachStdout", true, "AttachStderr", true, "Tty", terminal));
        if (size != null) {
            request.put("ConsoleSize", List.of(size.rows(), size.columns()));
        }
        id = engine.call("POST", "/containers/" + container + "/exec", request)
                .path("Id")
                .asText();
        exchange = engine.stream("POST", "/exec/" + id + "/start", Map.of("Upgrade", "tcp"), Map.of("Tty", terminal));
        splitter = Thread.startVirtualThread(this::split);
        if (size != null) {
            // Engines before 23 do not read ConsoleSize.
            resize(size);
        }
    }

    /** On a terminal the engine would take a half-closed connection for the end of the output too. */
    @Override
    public OutputStream stdin() {
        return terminal ? new TerminalInput(exchange.upstream()::write) : exchange.upstream();
    }

    @Override
    public void resize(WindowSize size) throws IOException {
        try {
            if (terminal) {
                engine.call("POST", "/exec/" + id + "/resize?h=" + size.rows() + "&w=" + size.columns(), null);
            }
        } catch (EngineClient.ErrorReply ended) {
            return;
        }
    }

    @Override
    public InputStream stdout() {
        return Channels.newInputStream(stdout.source());
    }

    @Override
    public InputStream stderr() {
        return Channels.newInputStream(stderr.source());
    }

    @Override
    public int exitCode() throws IOException, InterruptedException {
        splitter.join();
        // The output can end before the engine has noted the exit, and there is no call that waits for it.
        while (!closed) {
            JsonNode state = engine.call("GET", "/exec/" + id + "/json", null);
            if (!state.path("Running").asBoolean() && state.path("ExitCode").isNumber()) {
                exited = true;
                return state.path("ExitCode").asInt();
            }
            Thread.sleep(SETTLE);
        }
        throw new IOException("the command was given up");
    }

    @Override
    public void close() {
        if (!closed && !exited) {
            Thread.startVirtualThread(this::kill);
        }
        closed = true;
        try (exchange;
                var _ = stdout.source();
                var _ = stderr.source()) {
            splitter.interrupt();
        } catch (IOException alreadyBroken) {
            return;
        }
    }

    /** Docker has no call for it, but tells the PID. Its cgroup shows whether that means the same process here. */
    private void kill() {
        try {
            JsonNode state = engine.call("GET", "/exec/" + id + "/json", null);
            Optional<ProcessHandle> process = ProcessHandle.of(state.path("Pid").asLong());
            if (state.path("Running").asBoolean()
                    && process.isPresent()
                    && Files.readString(Path.of("/proc/" + process.get().pid() + "/cgroup"))
                            .contains(container)) {
                List<ProcessHandle> children = process.get().descendants().toList();
                process.get().destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
            }
        } catch (IOException gone) {
            return;
        }
    }

    private void split() {
        try (var out = stdout.sink();
                var err = stderr.sink()) {
            InputStream in = exchange.body();
            if (terminal) {
                in.transferTo(Channels.newOutputStream(out));
                return;
            }
            for (var frame = OutputFrames.next(in); frame != null; frame = OutputFrames.next(in)) {
                for (var bytes = ByteBuffer.wrap(frame.bytes()); bytes.hasRemaining(); ) {
                    (frame.output() == LogFiles.Output.STDOUT ? out : err).write(bytes);
                }
            }
        } catch (IOException hungUp) {
            return;
        }
    }
}

package dev.caravan.agent.mesh;

import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.http.SocketExchange;
import dev.caravan.agent.mesh.envoy.EnvoyAddress;
import dev.caravan.agent.network.TaskSocketFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hc.core5.http.impl.io.SessionInputBufferImpl;
import org.apache.hc.core5.util.CharArrayBuffer;

/** This client reads a proxy's admin interface. The task controls what answers there, so every answer is bounded. */
record EnvoyAdmin(MeshServices mesh, TaskContext task) {
    private static final Duration LIMIT = Duration.ofSeconds(5);
    private static final int LONGEST_LINE = 1024;
    private static final int MOST_LINES = 200_000;

    <T> T read(String path, Function<Stream<String>, T> parser) throws IOException, InterruptedException {
        if (Envoy.admin(task) instanceof EnvoyAddress.Inet(String host, int port)) {
            SocketChannel socket =
                    mesh.listeners.socketIn(task.network().orElseThrow().namespace());
            return read(socket, new InetSocketAddress(host, port), path, parser);
        }
        try (var file = new TaskSocketFile(task.folder().root().resolve(Envoy.ADMIN_SOCKET))) {
            return read(SocketChannel.open(StandardProtocolFamily.UNIX), file.address(), path, parser);
        }
    }

    private static <T> T read(
            SocketChannel socket, SocketAddress address, String path, Function<Stream<String>, T> parser)
            throws IOException {
        try (var exchange = new SocketExchange(socket, LIMIT)) {
            exchange.ask(address, "GET", path, Map.of(), SocketExchange.Body.json(new byte[0]));
            if (exchange.status() != 200) {
                throw new IOException("the admin interface answered " + exchange.status());
            }
            return parser.apply(lines(exchange.body()));
        } catch (UncheckedIOException e) {
            throw new IOException(e);
        }
    }

    private static Stream<String> lines(InputStream body) {
        var buffer = new SessionInputBufferImpl(4096, LONGEST_LINE);
        return IntStream.rangeClosed(0, MOST_LINES)
                .mapToObj(number -> {
                    try {
                        if (number == MOST_LINES) {
                            throw new IOException("the answer is too long");
                        }
                        var line = new CharArrayBuffer(128);
                        return buffer.readLine(line, body) < 0
                                ? Optional.<String>empty()
                                : Optional.of(line.toString());
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                })
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow);
    }
}

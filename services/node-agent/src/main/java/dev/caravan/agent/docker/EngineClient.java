package dev.caravan.agent.docker;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.http.SocketExchange;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The engine client calls a Docker engine. An {@link ErrorReply} is the engine's own answer. After any other failure the
 * outcome is unknown until it is inspected. Every call has a time limit, and while the engine answers no ping, a call
 * fails after one more ping.
 */
public final class EngineClient {
    static final class ErrorReply extends IOException {
        private static final long serialVersionUID = 1;

        final int status;

        ErrorReply(int status, String message) {
            super(message);
            this.status = status;
        }

        boolean isGone() {
            return status == NOT_FOUND || status == CONFLICT;
        }
    }

    /** A watch ends when it is closed. */
    interface Watch extends AutoCloseable {
        @Override
        void close();
    }

    /** The engine took the connection, or not even that, and then said nothing. */
    private static final class Silence extends IOException {
        private static final long serialVersionUID = 1;

        Silence(String message, Throwable cause) {
            super(message, cause);
        }
    }

    private record Agreement(ApiVersion offered, ApiVersion spoken) {}

    static final int NOT_FOUND = 404;
    static final int CONFLICT = 409;
    private static final Duration CALL = Duration.ofMinutes(2);
    private static final Duration QUESTION = Duration.ofSeconds(30);
    private static final Duration PING = Duration.ofSeconds(5);
    private static final Duration USUAL = Duration.ofSeconds(2);

    private final URI endpoint;
    private volatile @Nullable Agreement agreement;
    private volatile boolean silent;

    public EngineClient(URI endpoint) {
        this.endpoint = endpoint;
    }

    @Override
    public String toString() {
        return endpoint.toString();
    }

    JsonNode call(String method, String path, @Nullable Object body) throws IOException {
        return read(open(method, path, Map.of(), body, method.equals("GET") ? QUESTION : CALL));
    }

    /** Does nothing to a container that has stopped, has been removed or is being removed. */
    void callUnlessGone(String method, String path) throws IOException {
        try {
            call(method, path, null);
        } catch (ErrorReply e) {
            if (!e.isGone()) {
                throw e;
            }
        }
    }

    /** Nothing if there is no such thing. */
    Optional<JsonNode> find(String path) throws IOException {
        try {
            return Optional.of(call("GET", path, null));
        } catch (ErrorReply e) {
            if (e.status != NOT_FOUND) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** For an answer that may go on for ever. Only its head has a limit, which is that of a question. */
    SocketExchange stream(String method, String path, Map<String, String> headers, @Nullable Object body)
            throws IOException {
        return stream(method, path, headers, body, QUESTION);
    }

    SocketExchange stream(
            String method, String path, Map<String, String> headers, @Nullable Object body, Duration headLimit)
            throws IOException {
        SocketExchange exchange = open(method, path, headers, body, headLimit);
        exchange.liftLimit();
        return exchange;
    }

    /** While it is open, a watch tells a slow engine from one that has stopped answering, and reports the latter once. */
    Watch watch(Consumer<String> progress) {
        return BackgroundThread.spawn("docker-watch", () -> {
            for (Thread.sleep(USUAL); ; Thread.sleep(USUAL)) {
                try {
                    negotiate();
                } catch (IOException e) {
                    if (!Thread.currentThread().isInterrupted()) {
                        progress.accept("Waiting for Docker at " + endpoint + ": " + e.getMessage());
                    }
                    return;
                }
            }
        })::interrupt;
    }

    /** For an answer that the caller reads, within the limit. */
    SocketExchange open(String method, String path, Map<String, String> headers, @Nullable Object body, Duration limit)
            throws IOException {
        byte[] bytes = body == null ? new byte[0] : Json.bytes(body);
        return exchange(method, "/v" + version() + path, headers, SocketExchange.Body.json(bytes), limit);
    }

    SocketExchange upload(String path, SeekableByteChannel archive, Duration limit) throws IOException {
        var body = new SocketExchange.Body("application/x-tar", archive.size(), Channels.newInputStream(archive));
        return exchange("POST", "/v" + version() + path, Map.of(), body, limit);
    }

    ApiVersion version() throws IOException {
        Agreement known = agreement;
        return known == null || silent ? negotiate() : known.spoken();
    }

    /** Reads an answer that is a series of messages. The engine says 200 at once, and reports trouble among them. */
    static void follow(SocketExchange exchange, Consumer<JsonNode> listener) throws IOException {
        // Closing the body would read it to its end, so only the exchange is closed.
        try (exchange;
                MappingIterator<JsonNode> messages = Json.MAPPER
                        .readerFor(JsonNode.class)
                        .without(StreamReadFeature.AUTO_CLOSE_SOURCE)
                        .readValues(exchange.body())) {
            while (messages.hasNextValue()) {
                JsonNode message = messages.nextValue();
                if (message.has("errorDetail")) {
                    throw new IOException(message.at("/errorDetail/message").asText());
                }
                listener.accept(message);
            }
        } catch (ClosedChannelException e) {
            throw new IOException("Docker did not finish in time", e);
        }
    }

    static String escaped(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    static JsonNode read(SocketExchange exchange) throws IOException {
        try (exchange) {
            return Json.MAPPER.readTree(exchange.body().readAllBytes());
        } catch (ClosedChannelException e) {
            throw new IOException("Docker did not answer in time", e);
        }
    }

    /** Agrees on a version anew, since the engine may have been upgraded. */
    ApiVersion negotiate() throws IOException {
        ApiVersion offered;
        try (var ping = ask("/_ping")) {
            silent = false;
            offered = ApiVersion.parse(ping.header("Api-Version"));
        } catch (Silence e) {
            silent = true;
            throw e;
        }
        Agreement known = agreement;
        if (known == null || !known.offered().equals(offered)) {
            // Only a far dearer call tells the oldest version, which matters only on an engine newer than ours.
            ApiVersion oldest = offered.minor() > ApiVersion.PREFERRED.minor()
                    ? ApiVersion.parse(read(ask("/v" + offered + "/version"))
                            .path("MinAPIVersion")
                            .asText("1.0"))
                    : offered;
            known = new Agreement(offered, ApiVersion.between(oldest, offered));
            agreement = known;
        }
        return known.spoken();
    }

    private SocketExchange ask(String path) throws IOException {
        return exchange("GET", path, Map.of(), SocketExchange.Body.json(new byte[0]), PING);
    }

    private SocketExchange exchange(
            String method, String path, Map<String, String> headers, SocketExchange.Body body, Duration limit)
            throws IOException {
        SocketAddress address = address();
        var exchange = new SocketExchange(
                address instanceof UnixDomainSocketAddress
                        ? SocketChannel.open(StandardProtocolFamily.UNIX)
                        : SocketChannel.open(),
                limit);
        try {
            exchange.ask(address, method, path, headers, body);
            if (exchange.status() >= 400) {
                throw new ErrorReply(
                        exchange.status(), read(exchange).path("message").asText());
            }
            return exchange;
        } catch (IOException e) {
            exchange.close();
            boolean timedOut = e instanceof ClosedChannelException
                    && !Thread.currentThread().isInterrupted();
            throw timedOut ? new Silence("Docker gave no answer within " + limit.toSeconds() + " s", e) : e;
        }
    }

    private SocketAddress address() throws IOException {
        if (Objects.equals(endpoint.getScheme(), "unix")) {
            return UnixDomainSocketAddress.of(endpoint.getPath());
        }
        if (Objects.equals(endpoint.getScheme(), "tcp") && endpoint.getHost() != null) {
            return new InetSocketAddress(
                    InetAddress.getByName(endpoint.getHost()), endpoint.getPort() < 0 ? 2375 : endpoint.getPort());
        }
        throw new IOException("only unix:// and tcp:// endpoints are supported");
    }
}

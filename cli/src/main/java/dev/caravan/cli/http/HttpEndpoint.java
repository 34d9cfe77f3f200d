package dev.caravan.cli.http;

import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** An HTTP endpoint is one server, Caravan's or Consul's. It follows no redirect, so its token goes nowhere else. */
public final class HttpEndpoint {
    /** The timeout is longer than any blocking query that the commands make. */
    private static final Duration TIMEOUT = Duration.ofSeconds(90);

    private static final int LONGEST_ERROR = 64 << 10;

    private final URI base;
    private final String tokenHeader;
    private final String token;
    private final HttpClient client;

    private HttpEndpoint(URI base, String tokenHeader, String token, HttpClient client) {
        this.base = base;
        this.tokenHeader = tokenHeader;
        this.token = token;
        this.client = client;
    }

    /** An empty token is not sent. */
    public static HttpEndpoint of(URI base, String tokenHeader, String token, ClientTls tls) {
        if (!token.chars().allMatch(c -> c > ' ' && c < 127)) {
            throw new CommandFailure("the token holds a space or another character that no token has.");
        }
        HttpClient client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(Duration.ofSeconds(5))
                .sslContext(tls.context())
                .build();
        return new HttpEndpoint(base, tokenHeader, token, client);
    }

    /** Reads {@code host:port} or a URL. {@code setting} is what the user would change to correct it. */
    public static URI address(String text, String defaultScheme, String setting) {
        try {
            URI uri = URI.create((text.contains("://") ? text : defaultScheme + "://" + text).replaceAll("/+$", ""));
            boolean plain = uri.getUserInfo() == null && uri.getQuery() == null && uri.getFragment() == null;
            if (uri.getHost() != null
                    && uri.getPort() <= 0xFFFF
                    && plain
                    && uri.getScheme().matches("https?")) {
                return uri;
            }
        } catch (IllegalArgumentException _) {
            throw notAnAddress(setting);
        }
        throw notAnAddress(setting);
    }

    private static CommandFailure notAnAddress(String setting) {
        return new CommandFailure(setting + " must have the form http://HOST:PORT or https://HOST:PORT.");
    }

    /** Makes text safe as one segment of a path, or as a value in a query. */
    public static String escape(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    public URI base() {
        return base;
    }

    /** Returns another server of the same cluster, with the same credentials. */
    public HttpEndpoint at(URI other) {
        return new HttpEndpoint(other, tokenHeader, token, client);
    }

    /** Sends the body, if there is one, as JSON. Throws {@link RequestFailure} unless the answer is a success. */
    public HttpReply send(String method, String path, @Nullable Object body) {
        HttpResponse<InputStream> response = open(request(method, path, body).timeout(TIMEOUT));
        try (InputStream in = response.body()) {
            return new HttpReply(in.readAllBytes(), response.headers(), response.uri());
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    /** Opens an answer that may never end, nor even begin until there is something to say. */
    public InputStream stream(String path) {
        return open(request("GET", path, null)).body();
    }

    /** Throws {@link RequestFailure} if the server refuses it. */
    public WebSocket webSocket(String path, WebSocket.Listener listener) {
        WebSocket.Builder builder = client.newWebSocketBuilder().connectTimeout(TIMEOUT);
        if (!token.isEmpty()) {
            builder.header(tokenHeader, token);
        }
        try {
            return builder.buildAsync(URI.create((base + path).replaceFirst("^http", "ws")), listener)
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof WebSocketHandshakeException refused) {
                int status = refused.getResponse().statusCode();
                throw new RequestFailure(
                        status,
                        base + " answered " + status + ": "
                                + Objects.toString(refused.getResponse().body(), "")
                                        .strip());
            }
            throw unreachable(new IOException(e.getCause()));
        }
    }

    private HttpRequest.Builder request(String method, String path, @Nullable Object body) {
        var content = body == null
                ? HttpRequest.BodyPublishers.noBody()
                : HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body));
        var request = HttpRequest.newBuilder(URI.create(base + path)).method(method, content);
        if (body != null) {
            request.header("Content-Type", "application/json");
        }
        return token.isEmpty() ? request : request.header(tokenHeader, token);
    }

    private HttpResponse<InputStream> open(HttpRequest.Builder request) {
        try {
            HttpResponse<InputStream> response =
                    client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
            if (response.statusCode() / 100 == 2) {
                return response;
            }
            try (InputStream in = response.body()) {
                String text = new String(in.readNBytes(LONGEST_ERROR), StandardCharsets.UTF_8).strip();
                String hint = response.statusCode() != 403
                        ? ""
                        : token.isEmpty() ? " (no token was sent)" : " (check the token)";
                throw new RequestFailure(
                        response.statusCode(), base + " answered " + response.statusCode() + ": " + text + hint);
            }
        } catch (IOException e) {
            throw unreachable(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandFailure("interrupted.", e);
        }
    }

    private RequestFailure unreachable(IOException e) {
        Throwable root = e;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String cause = root instanceof UnresolvedAddressException
                ? "the host's name is unknown"
                : Objects.requireNonNullElse(
                        e.getMessage(),
                        e instanceof ConnectException ? "nothing listens there" : "the connection broke");
        return new RequestFailure(RequestFailure.NO_ANSWER, "cannot reach " + base + ": " + cause + ".");
    }
}

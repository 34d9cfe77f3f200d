package dev.caravan.agent.vault;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.background.Backoff;
import dev.caravan.agent.http.BoundedReplies;
import dev.caravan.agent.http.HttpClients;
import dev.caravan.model.json.Json;
import dev.caravan.model.text.Texts;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The Vault client calls Vault's HTTP API. A failure's message is fit for a task event: it never quotes a token or a
 * reply's data.
 */
final class VaultClient implements AutoCloseable {
    /** Vault itself said no. Anything else, a proxy's error page included, is a plain {@link IOException}. */
    static final class Refused extends IOException {
        private static final long serialVersionUID = 1;

        private final int status;
        private final String errors;

        private Refused(int status, String errors) {
            super("Vault answered " + status + (errors.isEmpty() ? "" : ": " + errors));
            this.status = status;
            this.errors = errors;
        }

        /** A 404 with an error means that no engine is mounted there, which says nothing about the secret. */
        boolean isAbsence() {
            return status == 404 && errors.isEmpty();
        }

        /**
         * Returns whether the same request would be refused again, as opposed to Vault being sealed, busy or broken.
         */
        boolean isFinal() {
            return status == 400 || status == 403 || status == 404 || status == 405;
        }

        boolean isInvalidToken() {
            return status == 403 && errors.contains("invalid token");
        }
    }

    /** A caller is the token and the Vault namespace of a request. Either may be empty. */
    record Caller(String token, String namespace) {
        @Override
        public String toString() {
            return "Caller[" + namespace + "]";
        }
    }

    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int LARGEST_REPLY = 8 << 20;
    private static final int LONGEST_ERROR = 300;
    private static final int AT_ONCE = 16;

    private final Semaphore permits = new Semaphore(AT_ONCE, true);
    private final URI address;
    private final HttpClient http;

    VaultClient(VaultSettings settings) {
        address = settings.address();
        http = HttpClients.builder(Duration.ofSeconds(5))
                .sslContext(settings.tls())
                // A standby points to the active server.
                .followRedirects(HttpClient.Redirect.NORMAL)
                .build();
    }

    /** @param path below {@code /v1/}, not escaped, and perhaps with a query */
    JsonNode get(Caller caller, String path) throws IOException, InterruptedException {
        return send(caller, path, null);
    }

    JsonNode put(Caller caller, String path, Object body) throws IOException, InterruptedException {
        return send(caller, path, body);
    }

    @Override
    public void close() {
        http.shutdownNow();
    }

    private JsonNode send(Caller caller, String path, @Nullable Object body) throws IOException, InterruptedException {
        BoundedReplies.Reply reply = exchange(request(caller, path, body));
        int status = reply.status();
        if (status == 204) {
            return Json.MAPPER.createObjectNode();
        }
        JsonNode json = parse(reply.body());
        if (status == 200 && json.isObject()) {
            return json;
        }
        // A deleted version of a KV secret is a 404 with its metadata.
        if (json.path("errors").isArray() || json.has("request_id")) {
            throw new Refused(status, errors(json));
        }
        throw new IOException(address + " answered " + status + ", and not as Vault does");
    }

    private HttpRequest request(Caller caller, String path, @Nullable Object body) throws IOException {
        String[] parts = path.split("\\?", 2);
        try {
            var escaped = new URI(null, null, "/v1/" + parts[0], parts.length > 1 ? parts[1] : null, null);
            var request = HttpRequest.newBuilder(
                            URI.create(address.toString().replaceFirst("/+$", "") + escaped.toASCIIString()))
                    .header("X-Vault-Request", "true");
            if (!caller.token().isEmpty()) {
                request.header("X-Vault-Token", caller.token());
            }
            if (!caller.namespace().isEmpty()) {
                request.header("X-Vault-Namespace", caller.namespace());
            }
            return (body == null ? request : request.PUT(BodyPublishers.ofByteArray(Json.bytes(body)))).build();
        } catch (URISyntaxException | IllegalArgumentException e) {
            throw new IOException("the path or the namespace holds a character that cannot be sent to Vault", e);
        }
    }

    private BoundedReplies.Reply exchange(HttpRequest request) throws IOException, InterruptedException {
        permits.acquire();
        try {
            return BoundedReplies.send(http, request, LARGEST_REPLY, TIMEOUT);
        } catch (TimeoutException e) {
            throw new IOException("Vault at " + address + " did not answer in " + TIMEOUT.toSeconds() + "s", e);
        } catch (ExecutionException e) {
            String why = e.getCause() instanceof IOException cause ? Backoff.reason(cause) : "the request failed";
            throw new IOException("Vault at " + address + " cannot be reached: " + why, e);
        } finally {
            permits.release();
        }
    }

    private static JsonNode parse(byte[] body) {
        try {
            return Json.MAPPER.readTree(body);
        } catch (IOException notJson) {
            return Json.MAPPER.missingNode();
        }
    }

    /** Vault lays several errors out as a bulleted list inside one string. */
    private static String errors(JsonNode reply) {
        String text = reply.path("errors")
                .valueStream()
                .flatMap(error -> error.asText().lines())
                .map(line -> line.strip().replaceFirst("^\\* ", ""))
                .filter(line -> !line.isEmpty() && !line.matches("\\d+ errors? occurred:"))
                .collect(Collectors.joining("; "));
        return Texts.shortened(text, LONGEST_ERROR);
    }
}

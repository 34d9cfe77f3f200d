package dev.caravan.agent.consul;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.http.HttpClients;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.json.Json;
import dev.caravan.model.text.Texts;
import dev.caravan.workload.CheckId;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import javax.net.ssl.SSLContext;

/**
 * This client makes the few calls that the agent needs of its node's Consul agent. Registrations are consul-sync's
 * work.
 */
public final class ConsulAgentClient implements AutoCloseable {
    /** Consul answered, and said no. */
    public static final class Refused extends IOException {
        private static final long serialVersionUID = 1;
        private static final int LONGEST_REASON = 300;
        private final int status;
        private final String reason;

        Refused(int status, String reason) {
            super("Consul answered " + status + ": " + Texts.cut(reason, LONGEST_REASON));
            this.status = status;
            this.reason = reason;
        }

        public int status() {
            return status;
        }

        public Refused without(String secret) {
            return secret.isEmpty() ? this : new Refused(status, reason.replace(secret, "[token]"));
        }
    }

    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private final HttpClient http;
    /** Each call under way is a connection, and Consul takes only so many from one address. */
    private final Semaphore atOnce = new Semaphore(8, true);

    private final URI url;
    private final String token;

    /** @param token empty for none */
    public ConsulAgentClient(URI url, String token, SSLContext tls) {
        this.http = HttpClients.builder(TIMEOUT).sslContext(tls).build();
        this.url = url;
        this.token = token;
    }

    public URI url() {
        return url;
    }

    /** Returns the Consul agent's account of itself: its node name, datacenter and version. */
    public JsonNode self() throws IOException, InterruptedException {
        return get("/v1/agent/self").path("Config");
    }

    public Optional<CheckStatus> statusOf(CheckId check) throws IOException, InterruptedException {
        String filter = URLEncoder.encode("CheckID == \"" + check + "\"", StandardCharsets.UTF_8);
        JsonNode status =
                get("/v1/agent/checks?filter=" + filter).path(check.value()).path("Status");
        return status.isTextual() ? Optional.of(Json.MAPPER.treeToValue(status, CheckStatus.class)) : Optional.empty();
    }

    /** Returns Consul's own account of an allocation's services and checks, with their last output. */
    public Map<String, JsonNode> entriesOf(AllocId allocation) throws IOException, InterruptedException {
        return Map.of(
                "Services", listed("services", "ID", allocation), "Checks", listed("checks", "ServiceID", allocation));
    }

    private JsonNode listed(String kind, String field, AllocId allocation) throws IOException, InterruptedException {
        String filter = URLEncoder.encode(field + " matches \"^_caravan-" + allocation + "-\"", StandardCharsets.UTF_8);
        return get("/v1/agent/" + kind + "?filter=" + filter);
    }

    public JsonNode get(String path) throws IOException, InterruptedException {
        return Json.MAPPER.readTree(send(request(path)));
    }

    public void put(String path, Object body) throws IOException, InterruptedException {
        send(request(path).PUT(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body))));
    }

    public void delete(String path) throws IOException, InterruptedException {
        send(request(path).DELETE());
    }

    public void updateCheck(CheckId check, CheckStatus status, String output) throws IOException, InterruptedException {
        put("/v1/agent/check/update/" + check, Map.of("Status", status, "Output", output));
    }

    @Override
    public void close() {
        http.shutdownNow();
    }

    private HttpRequest.Builder request(String path) {
        var request = HttpRequest.newBuilder(url.resolve(path)).timeout(TIMEOUT);
        return token.isEmpty() ? request : request.header("X-Consul-Token", token);
    }

    private byte[] send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<byte[]> reply;
        atOnce.acquire();
        try {
            reply = http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        } finally {
            atOnce.release();
        }
        if (reply.statusCode() != 200) {
            throw new Refused(reply.statusCode(), new String(reply.body(), StandardCharsets.UTF_8).strip())
                    .without(token);
        }
        return reply.body();
    }
}

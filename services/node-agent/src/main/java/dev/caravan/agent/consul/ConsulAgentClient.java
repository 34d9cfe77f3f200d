package dev.caravan.agent.consul;

import com.fasterxml.jackson.core.JsonProcessingException;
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

        /** The status for this differs between Consul's versions. */
        boolean saysNotFound() {
            return reason.contains("ACL not found") || (status < 500 && reason.contains("does not exist"));
        }

        boolean saysAclsAreOff() {
            return reason.contains("ACL support disabled");
        }

        Refused without(String secret) {
            return secret.isEmpty() ? this : new Refused(status, reason.replace(secret, "[token]"));
        }
    }

    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    private static final Duration LOGIN_TIMEOUT = Duration.ofSeconds(30);

    private final HttpClient http;
    /** Each call under way is a connection. The agent's three clients have 16 of those that Consul takes from it. */
    private final Semaphore atOnce = new Semaphore(5, true);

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
        return Json.MAPPER.readTree(send(request(path), token));
    }

    public void put(String path, Object body) throws IOException, InterruptedException {
        send(request(path).PUT(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body))), token);
    }

    public void delete(String path) throws IOException, InterruptedException {
        send(request(path).DELETE(), token);
    }

    /** Throws {@link Refused} unless Consul holds this token. */
    void verify(String secret) throws IOException, InterruptedException {
        send(request("/v1/acl/token/self"), secret);
    }

    /** Consul may have to fetch the cluster's keys first, and a login that is given up can leave a token behind. */
    JsonNode logIn(String method, String jwt, Map<String, String> meta) throws IOException, InterruptedException {
        byte[] body = Json.bytes(Map.of("AuthMethod", method, "BearerToken", jwt, "Meta", meta));
        var request =
                request("/v1/acl/login").timeout(LOGIN_TIMEOUT).POST(HttpRequest.BodyPublishers.ofByteArray(body));
        try {
            return Json.MAPPER.readTree(send(request, ""));
        } catch (Refused e) {
            throw e.without(jwt);
        } catch (JsonProcessingException mayQuoteTheToken) {
            throw new IOException("Consul's answer is not JSON");
        }
    }

    void logOut(String secret) throws IOException, InterruptedException {
        send(request("/v1/acl/logout").POST(HttpRequest.BodyPublishers.noBody()), secret);
    }

    public void updateCheck(CheckId check, CheckStatus status, String output) throws IOException, InterruptedException {
        put("/v1/agent/check/update/" + check, Map.of("Status", status, "Output", output));
    }

    @Override
    public void close() {
        http.shutdownNow();
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(url.resolve(path)).timeout(TIMEOUT);
    }

    private byte[] send(HttpRequest.Builder request, String secret) throws IOException, InterruptedException {
        if (!secret.isEmpty()) {
            request.header("X-Consul-Token", secret);
        }
        HttpResponse<byte[]> reply;
        atOnce.acquire();
        try {
            reply = http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        } finally {
            atOnce.release();
        }
        if (reply.statusCode() != 200) {
            throw new Refused(reply.statusCode(), new String(reply.body(), StandardCharsets.UTF_8).strip())
                    .without(secret);
        }
        return reply.body();
    }
}

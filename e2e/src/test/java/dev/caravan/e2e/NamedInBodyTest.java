package dev.caravan.e2e;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.e2e.lab.GuardedApi;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.SharedCluster;
import java.io.ByteArrayInputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** With ACLs on, these writes name what they change in their body. */
@ExtendWith(SharedCluster.class)
class NamedInBodyTest {
    private enum Manner {
        WITH_LENGTH,
        STREAMED,
        AFTER_CONTINUE
    }

    @Test
    void theResourceGetsTheWholeBodyWhateverItsSizeAndProtocol(Lab lab) throws Exception {
        var guarded = GuardedApi.start(lab);
        var softly = new SoftAssertions();
        for (HttpClient.Version version : HttpClient.Version.values()) {
            try (HttpClient client = HttpClient.newBuilder().version(version).build()) {
                // Without TLS, a connection changes to HTTP/2 at its first request.
                client.send(request(guarded, "regions").build(), BodyHandlers.discarding());
                for (int padding : List.of(0, 20_000, 1_000_000)) {
                    for (Manner manner : Manner.values()) {
                        for (String route : List.of("node/pools", "node/pool/named", "namespace")) {
                            String note = version + " " + padding + " " + manner + " " + route;
                            String json = "{%s\"Name\": \"named\", \"Description\": \"%s\"}"
                                    .formatted(" ".repeat(padding), note);
                            HttpResponse<String> reply =
                                    client.send(put(guarded, route, json, manner), BodyHandlers.ofString());

                            softly.assertThat(reply.version()).as(note).isEqualTo(version);
                            softly.assertThat(reply.statusCode() + " " + reply.body())
                                    .as(note)
                                    .contains("200 ", note);
                        }
                    }
                }
            }
        }
        softly.assertAll();
        assertOnlyItsOwnPoolIsWritten(guarded);
        lab.api().call("DELETE", "/v1/node/pool/named", "");
        lab.api().call("DELETE", "/v1/namespace/named", "");
    }

    private static void assertOnlyItsOwnPoolIsWritten(GuardedApi api) throws Exception {
        api.post(
                "acl/policy/named",
                GuardedApi.MANAGEMENT,
                Map.of("Rules", "node_pool \"named\" { policy = \"write\" }"));
        String token = api.post(
                        "acl/token", GuardedApi.MANAGEMENT, Map.of("Type", "client", "Policies", List.of("named")))
                .path("SecretID")
                .asText();
        api.post("node/pools", token, Map.of("Name", "named"));
        assertThatThrownBy(() -> api.post("node/pools", token, Map.of("Name", "other")))
                .hasMessageContaining("write on the node pool");
        assertThatThrownBy(() -> api.post("node/pool/named", token, Map.of("Name", "other")))
                .hasMessageContaining("another node pool");
    }

    private static HttpRequest put(GuardedApi api, String route, String json, Manner manner) {
        byte[] body = json.getBytes(StandardCharsets.UTF_8);
        return request(api, route)
                .expectContinue(manner == Manner.AFTER_CONTINUE)
                .PUT(
                        manner == Manner.STREAMED
                                ? BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))
                                : BodyPublishers.ofByteArray(body))
                .build();
    }

    private static HttpRequest.Builder request(GuardedApi api, String route) {
        return HttpRequest.newBuilder(api.base().resolve("/v1/" + route))
                .timeout(Duration.ofSeconds(30))
                .header("X-Nomad-Token", GuardedApi.MANAGEMENT);
    }
}

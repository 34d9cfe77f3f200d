package dev.caravan.e2e.formats;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.SharedCluster;
import dev.caravan.events.internal.LeaseRequest;
import dev.caravan.events.internal.NodeRegistration;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.node.Node;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** These tests show a cluster at its highest level. {@code e2e/upgrade} shows the level rising. */
@ExtendWith(SharedCluster.class)
class FormatLevelTest {
    @Test
    void aNewClusterIsAtTheHighestLevel(Lab lab) {
        JsonNode status = lab.api().get("/v1/operator/format");
        assertThat(status.path("Level").asInt()).isEqualTo(FormatLevel.HIGHEST);
        assertThat(status.path("Lagging")).isEmpty();
    }

    @Test
    void aServiceThatIsTooOldIsToldSoAndChangesNothing(Lab lab) throws IOException, InterruptedException {
        JsonNode node = lab.api().list("/v1/nodes").getFirst();
        long epoch = lab.api().get("/internal/v1/cluster").path("Epoch").asLong();
        String stranger = "0b0b0b0b-0000-4000-8000-000000000000";
        Node described = Json.read(
                        lab.api()
                                .get("/internal/v1/assignments")
                                .at("/Nodes/0/Node")
                                .toString(),
                        Node.class)
                .withId(new NodeId(stranger));

        assertThat(asFormat1(lab, "PUT", "lease", new LeaseRequest(URI.create("http://127.0.0.1:1"), "old")))
                .isEqualTo(refusal("scheduler http://127.0.0.1:1"));
        assertThat(asFormat1(lab, "PUT", "nodes", new NodeRegistration(described, "secret", "old", 0, null)))
                .isEqualTo(refusal("node-agent " + described.name()));
        assertThat(asFormat1(lab, "GET", "revisions?node=" + node.path("ID").asText(), null))
                .isEqualTo(refusal("node-agent " + node.path("Name").asText()));
        assertThat(asFormat1(lab, "GET", "assignments", null)).isEqualTo(refusal("consul-sync 127.0.0.1"));

        assertThat(lab.api().send("GET", "/v1/node/" + stranger, "").status()).isEqualTo(404);
        assertThat(lab.api().get("/internal/v1/cluster").path("Epoch").asLong()).isEqualTo(epoch);
    }

    private static String refusal(String process) {
        return "426 %s is too old: it knows formats up to 1, and the cluster is at format %d; upgrade it"
                .formatted(process, FormatLevel.HIGHEST);
    }

    /** A process of the first format sends no header. */
    private static String asFormat1(Lab lab, String method, String route, Object body)
            throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(lab.api().base().resolve("/internal/v1/" + route))
                .method(method, HttpRequest.BodyPublishers.ofString(body == null ? "" : Json.text(body)));
        try (var client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            var reply = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return reply.statusCode() + " " + reply.body();
        }
    }
}

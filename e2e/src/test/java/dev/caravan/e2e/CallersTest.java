package dev.caravan.e2e;

import static dev.caravan.e2e.lab.GuardedApi.MANAGEMENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.e2e.lab.GuardedApi;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.SharedCluster;
import dev.caravan.e2e.lab.TestJob;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Callers with different tokens use one job-api at once, from one address. */
@ExtendWith(SharedCluster.class)
class CallersTest {
    @Test
    void eachGetsItsOwnAnswerAndOnlyWrongTokensWait(Lab lab) throws Exception {
        var guarded = GuardedApi.start(lab);
        TestJob job = lab.run(lab.job("callers"));
        String nobody = guarded.post(
                        "acl/token",
                        MANAGEMENT,
                        Map.of("Name", "nobody", "Type", "client", "Policies", List.of("none")))
                .path("SecretID")
                .asText();
        URI namespaces = guarded.base().resolve("/v1/namespaces");
        try (var client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            long began = System.nanoTime();
            var wrong = new ArrayList<CompletableFuture<HttpResponse<String>>>();
            var allowed = new ArrayList<CompletableFuture<HttpResponse<String>>>();
            var shownNothing = new ArrayList<CompletableFuture<HttpResponse<String>>>();
            for (int i = 0; i < 30; i++) {
                wrong.add(get(client, namespaces, UUID.randomUUID().toString()));
                allowed.add(get(client, namespaces, MANAGEMENT));
                shownNothing.add(get(client, namespaces, nobody));
            }
            assertThat(allowed).allSatisfy(it -> assertThat(it.join().body()).contains("default"));
            assertThat(shownNothing)
                    .allSatisfy(it -> assertThat(it.join().body()).isEqualTo("[]"));
            assertThat(wrong)
                    .allSatisfy(it -> assertThat(it.join().statusCode()).isEqualTo(403));
            assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
        }
        assertThat(job.starts()).hasSize(1);
    }

    private static CompletableFuture<HttpResponse<String>> get(HttpClient client, URI uri, String token) {
        return client.sendAsync(
                HttpRequest.newBuilder(uri).header("X-Nomad-Token", token).build(),
                HttpResponse.BodyHandlers.ofString());
    }
}

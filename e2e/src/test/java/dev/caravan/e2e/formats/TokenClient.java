package dev.caravan.e2e.formats;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.Stream;

/** A token client calls the routes below {@code /v1} with one ACL token. */
record TokenClient(URI api, String token) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    HttpResponse<String> send(String method, String path, String body) throws IOException, InterruptedException {
        return HTTP.send(request(method, path, body), HttpResponse.BodyHandlers.ofString());
    }

    JsonNode get(String path) throws IOException, InterruptedException {
        return call("GET", path, "");
    }

    JsonNode put(String path, Object body) throws IOException, InterruptedException {
        return call("PUT", path, Json.text(body));
    }

    /** Reads a stream for that many lines with content, and passes over at most one idle line. */
    List<JsonNode> stream(String path, int count) throws IOException, InterruptedException {
        try (Stream<String> lines = HTTP.send(request("GET", path, ""), HttpResponse.BodyHandlers.ofLines())
                .body()) {
            return lines.map(line -> Json.read(line, JsonNode.class))
                    .limit(count + 1L)
                    .filter(line -> !line.isEmpty())
                    .limit(count)
                    .toList();
        }
    }

    private JsonNode call(String method, String path, String body) throws IOException, InterruptedException {
        HttpResponse<String> reply = send(method, path, body);
        assertThat(reply.statusCode())
                .as("%s %s: %s", method, path, reply.body())
                .isEqualTo(200);
        return Json.MAPPER.readTree(reply.body());
    }

    private HttpRequest request(String method, String path, String body) {
        return HttpRequest.newBuilder(api.resolve("/v1/" + path).normalize())
                .header("X-Nomad-Token", token)
                .timeout(Lab.PATIENCE)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
    }
}

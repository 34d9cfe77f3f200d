package dev.caravan.e2e.lab;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;

/** A server's JSON API, as any outside client sees it. */
public record Http(URI base) {
    /** Status 0 means that no answer came. */
    public record Reply(int status, String body) {}

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public Reply send(String method, String path, String body) {
        var request = HttpRequest.newBuilder(base.resolve(path))
                .timeout(Lab.PATIENCE)
                // Only the internal routes read this header.
                .header(FormatLevel.HEADER, String.valueOf(FormatLevel.HIGHEST))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        try {
            var response = CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
            return new Reply(response.statusCode(), response.body());
        } catch (IOException e) {
            return new Reply(0, e.toString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Fails unless the answer is a 200. */
    public JsonNode call(String method, String path, String body) {
        Reply reply = send(method, path, body);
        if (reply.status() != 200) {
            throw new AssertionError(method + " " + base.resolve(path) + ": " + reply);
        }
        return Json.read(reply.body().isBlank() ? "{}" : reply.body(), JsonNode.class);
    }

    public JsonNode get(String path) {
        return call("GET", path, "");
    }

    public List<JsonNode> list(String path) {
        return get(path).valueStream().toList();
    }
}

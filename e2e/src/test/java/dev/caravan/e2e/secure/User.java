package dev.caravan.e2e.secure;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.e2e.lab.Http.Reply;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Someone who calls the API with one token. A body that is not text is sent as JSON. */
record User(HttpClient client, URI base, String token) {
    User with(String other) {
        return new User(client, base, other);
    }

    /** Makes a client token that holds a policy of these rules. */
    User holding(String name, String rules) throws InterruptedException {
        call("PUT", "/v1/acl/policy/" + name, Map.of("Rules", rules));
        return with(call("PUT", "/v1/acl/token", Map.of("Name", name, "Type", "client", "Policies", List.of(name)))
                .path("SecretID")
                .asText());
    }

    /** Status 0 means that no answer came. */
    Reply send(String method, String path, Object body) throws InterruptedException {
        try {
            var response = client.send(request(method, path, body), HttpResponse.BodyHandlers.ofString());
            return new Reply(response.statusCode(), response.body());
        } catch (IOException e) {
            return new Reply(0, e.toString());
        }
    }

    int status(String path) throws InterruptedException {
        return send("GET", path, "").status();
    }

    JsonNode get(String path) throws InterruptedException {
        return call("GET", path, "");
    }

    JsonNode call(String method, String path, Object body) throws InterruptedException {
        Reply reply = send(method, path, body);
        if (reply.status() != 200) {
            throw new AssertionError(method + " " + path + ": " + reply);
        }
        return Json.read(reply.body(), JsonNode.class);
    }

    /** Returns once the answer has begun. */
    HttpResponse<Stream<String>> stream(String path) throws IOException, InterruptedException {
        return client.send(request("GET", path, ""), HttpResponse.BodyHandlers.ofLines());
    }

    private HttpRequest request(String method, String path, Object body) {
        return HttpRequest.newBuilder(base.resolve(path))
                .timeout(Lab.PATIENCE)
                .header("X-Nomad-Token", token)
                .header(FormatLevel.HEADER, String.valueOf(FormatLevel.HIGHEST))
                .method(
                        method,
                        HttpRequest.BodyPublishers.ofString(body instanceof String text ? text : Json.text(body)))
                .build();
    }
}

package dev.caravan.rig;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.cluster.ClusterSpec;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** This client reaches the cluster as a user does: through the API, Consul and the tasks' own pages. */
public final class ClusterClient {
    /** An error reply is any answer but a success. */
    public static final class ErrorReply extends IOException {
        private static final long serialVersionUID = 1;
        private final int status;

        ErrorReply(HttpResponse<String> answer) {
            super(answer.uri() + " answered " + answer.statusCode() + ": " + answer.body());
            status = answer.statusCode();
        }

        public int status() {
            return status;
        }
    }

    public static final String API = "http://127.0.0.1:" + ClusterSpec.NOMAD_PORT + "/v1/";
    public static final String CONSUL = "http://127.0.0.1:" + ClusterSpec.CONSUL_PORT + "/v1/";

    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private ClusterClient() {}

    public static String send(String method, String url, String body) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(URI.create(url)), method, body).body();
    }

    /** Throws unless the answer is a success. */
    public static HttpResponse<String> send(HttpRequest.Builder request, String method, String body)
            throws IOException, InterruptedException {
        HttpResponse<String> answer = HTTP.send(
                request.method(method, HttpRequest.BodyPublishers.ofString(body))
                        .timeout(PATIENCE)
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        if (answer.statusCode() / 100 != 2) {
            throw new ErrorReply(answer);
        }
        return answer;
    }

    public static JsonNode get(String url) throws IOException, InterruptedException {
        return Json.MAPPER.readTree(send("GET", url, ""));
    }

    /** The requests other than reads that Consul logs for a while. A last one of our own shows that it does log them. */
    public static List<String> consulWrites(Duration window) throws IOException, InterruptedException {
        String marker = "kv/chaos-marker";
        var monitor = HTTP.sendAsync(
                HttpRequest.newBuilder(URI.create(CONSUL + "agent/monitor?loglevel=debug"))
                        .build(),
                HttpResponse.BodyHandlers.ofLines());
        Thread.sleep(window);
        send("PUT", CONSUL + marker, "");
        try (Stream<String> log = monitor.join().body()) {
            return log.filter(line -> line.matches(".*method=(PUT|POST|DELETE).*"))
                    .takeWhile(line -> !line.contains(marker))
                    .toList();
        }
    }
}

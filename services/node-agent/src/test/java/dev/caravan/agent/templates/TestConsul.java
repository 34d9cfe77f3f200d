package dev.caravan.agent.templates;

import static dev.caravan.agent.Jobs.freePort;
import static dev.caravan.agent.alloc.TestNode.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A real Consul server, which keeps its data when it is killed. */
public final class TestConsul implements AutoCloseable {
    private static final String ROOT_TOKEN = "00000000-0000-4000-8000-000000000001";

    public final URI url = URI.create("http://127.0.0.1:" + freePort());
    private final HttpClient http = HttpClient.newHttpClient();
    private final int gossipPort = freePort();
    private final List<String> command;
    private Process process;

    TestConsul(Path data) throws IOException {
        this(data, "-bootstrap", "-node=test");
    }

    private TestConsul(Path data, String... flags) throws IOException {
        command = new ArrayList<>(List.of(
                "consul",
                "agent",
                "-server",
                "-bind=127.0.0.1",
                "-data-dir=" + data,
                "-hcl=ports { http = %d, server = %d, serf_lan = %d, serf_wan = -1, dns = -1, grpc = -1 }"
                        .formatted(url.getPort(), freePort(), gossipPort),
                "-hcl=disable_update_check = true",
                "-hcl=connect { enabled = true }",
                "-hcl=performance { raft_multiplier = 1 }"));
        command.addAll(List.of(flags));
        start();
    }

    public static TestConsul withAcls(Path data) throws IOException {
        return new TestConsul(
                data,
                "-bootstrap",
                "-node=test",
                "-hcl=acl { enabled = true, default_policy = \"deny\", tokens { master = \"%s\", agent = \"%1$s\" } }"
                        .formatted(ROOT_TOKEN));
    }

    /** Starts a second server, which cannot lead without this one. */
    TestConsul follower(Path data) throws IOException {
        return new TestConsul(data, "-node=follower", "-retry-join=127.0.0.1:" + gossipPort);
    }

    void start() throws IOException {
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        eventually(() -> send("PUT", "/v1/kv/up", "") == 200, () -> "Consul has no leader");
    }

    /** Counts as Consul does, with the connections that their clients have closed and it has not. */
    public long connections() throws IOException {
        var open = Pattern.compile(" *\\d+: \\w+:%04X \\w+:\\w+ (01|08) .*".formatted(url.getPort()));
        return Files.readAllLines(Path.of("/proc/net/tcp")).stream()
                .filter(open.asMatchPredicate())
                .map(line -> line.strip().split(" ", -1)[2])
                .distinct()
                .count();
    }

    void kill() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }

    /** In one transaction. */
    public void put(Map<String, String> keys) throws InterruptedException {
        var steps = keys.entrySet().stream()
                .map(it -> Map.of(
                        "KV",
                        Map.of(
                                "Verb",
                                "set",
                                "Key",
                                it.getKey(),
                                "Value",
                                Base64.getEncoder().encodeToString(it.getValue().getBytes(UTF_8)))))
                .toList();
        assertThat(send("PUT", "/v1/txn", Json.text(steps))).isEqualTo(200);
    }

    public void put(String key, String value) throws InterruptedException {
        put(Map.of(key, value));
    }

    public void delete(String key) throws InterruptedException {
        assertThat(send("DELETE", "/v1/kv/" + key, "")).isEqualTo(200);
    }

    public void register(String service, int port) throws InterruptedException {
        String body = Json.text(Map.of("ID", service + port, "Name", service, "Port", port));
        assertThat(send("PUT", "/v1/agent/service/register", body)).isEqualTo(200);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        http.shutdownNow();
    }

    public int send(String method, String path, String body) throws InterruptedException {
        var request = HttpRequest.newBuilder(url.resolve(path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .header("X-Consul-Token", ROOT_TOKEN);
        try {
            return http.send(request.build(), HttpResponse.BodyHandlers.discarding())
                    .statusCode();
        } catch (IOException away) {
            return 0;
        }
    }
}

package dev.caravan.e2e;

import static dev.caravan.e2e.lab.Lab.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Http;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.OwnCluster;
import dev.caravan.e2e.load.Footprint;
import dev.caravan.model.json.Json;
import dev.caravan.simulated.SimulatedNodes;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Hundreds of readers, quick and stalled, ask a job-api with its default heap and limits about 5,000 allocations. */
@Timeout(300)
class ManyReadersTest {
    private static final int ALLOCATIONS = 5000;
    private static final int READERS = 500;

    private static OwnCluster own;
    private static Http api;

    private final List<Socket> sockets = new ArrayList<>();

    @BeforeAll
    static void start() throws Exception {
        own = new OwnCluster("readers");
        own.cluster().configure(Part.SCHEDULER, Map.of("caravan.scheduler.heartbeat-grace", "24h"));
        own.cluster().configure(Part.JOB_API, Map.of("caravan.http.slow-reader-timeout", "5m"));
        own.cluster().start(Part.POSTGRES, Part.KAFKA, Part.JOB_API, Part.SCHEDULER);
        api = new Http(own.cluster().url(Part.JOB_API));
        SimulatedNodes.register(api.base(), 50);
        for (int i = 0; i < ALLOCATIONS / 500; i++) {
            run("load-" + i, 500);
        }
    }

    @AfterAll
    static void stop() {
        own.close();
    }

    @AfterEach
    void closeReaders() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        own.cluster().requireAlive();
        assertThat(Files.readString(own.cluster().spec().log(Part.JOB_API)))
                .doesNotContain("PostgreSQL fails", " ERROR ");
    }

    @Test
    void blockingQueriesThatWakeTogetherAreAllAnswered() throws IOException {
        long index = api.get("/v1/ui/changes").path("Index").asLong();
        for (int i = 0; i < READERS; i++) {
            ask("/v1/allocations?index=" + index + "&wait=3m", "127.0.0.1");
        }
        run("waker", 1);
        for (Socket reader : sockets) {
            assertThat(status(reader)).isEqualTo(200);
        }

        run("beside-queries", 1);
        String reply = new String(sockets.getLast().getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(Json.read(reply.substring(reply.indexOf("\r\n\r\n")), JsonNode.class)
                        .size())
                .isGreaterThanOrEqualTo(ALLOCATIONS);
    }

    @Test
    void aCallerWhoLeavesLargeRepliesUnreadUsesUpOnlyItsOwnRoom() throws IOException {
        String large = "/v1/allocations?resources=true&pretty";
        int status = 200;
        while (status == 200 && sockets.size() < 100) {
            status = status(ask(large, "127.0.0.2"));
        }
        assertThat(status).isEqualTo(429);
        assertThat(status(ask("/v1/jobs?per_page=1", "127.0.0.2"))).isEqualTo(200);
        assertThat(api.list(large).size()).isGreaterThanOrEqualTo(ALLOCATIONS);
        run("beside-replies", 1);

        closeReaders();
        eventually(() -> assertThat(status(ask(large, "127.0.0.2"))).isEqualTo(200));
    }

    @Test
    void streamsFromTheFirstIndexThatAreNeverReadHoldUpNobody() throws Exception {
        for (int i = 0; i < READERS; i++) {
            assertThat(status(ask("/v1/event/stream?index=1", "127.0.0.1"))).isEqualTo(200);
        }
        run("beside-streams", 1);

        var replay = HttpRequest.newBuilder(api.base().resolve("/v1/event/stream?index=1&topic=Allocation"));
        try (var client = HttpClient.newHttpClient();
                Stream<String> lines = client.send(replay.build(), HttpResponse.BodyHandlers.ofLines())
                        .body()) {
            assertThat(lines.takeWhile(line -> !line.contains("beside-streams"))
                            .mapToInt(line -> Json.read(line, JsonNode.class)
                                    .path("Events")
                                    .size())
                            .sum())
                    .isGreaterThanOrEqualTo(ALLOCATIONS);
        }
        assertThat(Footprint.of(own.cluster(), Part.JOB_API).liveHeapMb()).isLessThan(512);
    }

    /** Submits a job, and waits until all of it is placed. */
    private static void run(String id, int count) {
        api.call("PUT", "/v1/jobs", """
                {"Job": {"ID": "%s", "Type": "batch", "Datacenters": ["*"], "TaskGroups": [{"Name": "g", "Count": %d,
                  "Tasks": [{"Name": "t", "Driver": "raw_exec", "Config": {"command": "true"},
                    "Resources": {"CPU": 20, "MemoryMB": 32}}]}]}}""".formatted(id, count));
        eventually(() ->
                assertThat(api.list("/v1/job/" + id + "/allocations").size()).isEqualTo(count));
    }

    /** Sends a request from one of the loopback addresses, and reads nothing. */
    private Socket ask(String path, String from) throws IOException {
        var socket = new Socket();
        sockets.add(socket);
        socket.setReceiveBufferSize(32 * 1024);
        socket.setSoTimeout((int) Lab.PATIENCE.toMillis());
        socket.bind(new InetSocketAddress(from, 0));
        socket.connect(new InetSocketAddress(api.base().getHost(), api.base().getPort()));
        String request = "GET " + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
        socket.getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
        return socket;
    }

    private static int status(Socket socket) throws IOException {
        return Integer.parseInt(
                new String(socket.getInputStream().readNBytes(12), StandardCharsets.US_ASCII).substring(9));
    }
}

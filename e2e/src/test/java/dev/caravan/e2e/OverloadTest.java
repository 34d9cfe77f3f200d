package dev.caravan.e2e;

import static dev.caravan.e2e.lab.Lab.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Http;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.OwnCluster;
import dev.caravan.model.json.Json;
import dev.caravan.simulated.SimulatedNodes;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A job-api with low limits, and readers that ask too much of it. */
@Timeout(300)
class OverloadTest {
    private static final int MAX_WAITING = 16;

    private static OwnCluster own;
    private static Http api;

    @BeforeAll
    static void start() throws Exception {
        own = new OwnCluster("overload");
        own.cluster()
                .configure(
                        Part.JOB_API,
                        Map.of(
                                "caravan.http.max-waiting",
                                Integer.toString(MAX_WAITING),
                                "caravan.http.slow-reader-timeout",
                                "2s"));
        own.cluster().start(Part.POSTGRES, Part.KAFKA, Part.JOB_API);
        api = new Http(own.cluster().url(Part.JOB_API));
    }

    @AfterAll
    static void stop() {
        own.close();
    }

    @Test
    void tooManyWaitingRequestsAreToldToComeBack() throws Exception {
        var request =
                HttpRequest.newBuilder(api.base().resolve("/v1/event/stream")).build();
        var streams = new ArrayList<HttpResponse<InputStream>>();
        var client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        try {
            for (int i = 0; i <= MAX_WAITING; i++) {
                streams.add(client.send(request, HttpResponse.BodyHandlers.ofInputStream()));
            }
            assertThat(streams.getFirst().statusCode()).isEqualTo(200);
            assertThat(streams.getLast().statusCode()).isEqualTo(429);
            assertThat(streams.getLast().headers().firstValue("Retry-After")).contains("1");
            api.call("PUT", "/v1/namespace/busy", "");
        } finally {
            client.shutdownNow();
        }
        eventually(
                () -> assertThat(api.send("GET", "/v1/jobs?index=1&wait=1s", "").status())
                        .isEqualTo(200));
    }

    @Test
    void aReaderThatStopsReadingIsDropped() throws Exception {
        try (var socket = new Socket()) {
            socket.setReceiveBufferSize(4096);
            socket.connect(
                    new InetSocketAddress(api.base().getHost(), api.base().getPort()));
            String request = "GET /v1/event/stream HTTP/1.1\r\nHost: localhost\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
            assertThat(socket.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 200");
            // More than the kernel buffers for a connection.
            for (int i = 0; i < 24; i++) {
                api.call("PUT", "/v1/jobs", wideJob(i));
            }
            eventually(() -> assertThatIOException()
                    .isThrownBy(() -> socket.getOutputStream().write('\n')));
        }
    }

    @Test
    void aBodyOfUnknownLengthGivesItsRoomBack() throws Exception {
        for (HttpClient.Version version : HttpClient.Version.values()) {
            try (var client = HttpClient.newBuilder().version(version).build()) {
                // A request without a body lets the connection change to HTTP/2.
                client.send(
                        HttpRequest.newBuilder(api.base().resolve("/v1/jobs")).build(), BodyHandlers.discarding());
                // There is room for 16 at a time.
                for (int i = 0; i < 20; i++) {
                    assertThat(putUnsized(client, wideJob(0))).isEqualTo(200);
                }
            }
        }
    }

    @Test
    void aCallerWhoHoldsAllItsConnectionsToAnAgentLeavesSomeForOthers() throws Exception {
        var held = new ArrayList<Socket>();
        // This agent accepts connections and never answers, as one that follows quiet logs would.
        try (var agent = new ServerSocket(0, 2000, InetAddress.getLoopbackAddress())) {
            String path =
                    "/v1/client/stats?node_id=" + SimulatedNodes.registerWithAgent(api.base(), agent.getLocalPort());
            agent.setSoTimeout((int) Lab.PATIENCE.toMillis());
            for (int i = 0; i < 800; i++) {
                held.add(ask(path, "127.0.0.2"));
                held.add(agent.accept());
            }
            try (Socket refused = ask(path, "127.0.0.2")) {
                assertThat(refused.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 429");
            }
            held.add(ask(path, "127.0.0.3"));
            held.add(agent.accept());

            for (Socket socket : held.subList(0, 40)) {
                socket.close();
            }
            agent.setSoTimeout(1000);
            eventually(() -> assertThatNoException().isThrownBy(() -> {
                held.add(ask(path, "127.0.0.2"));
                held.add(agent.accept());
            }));
        } finally {
            for (Socket socket : held) {
                socket.close();
            }
        }
    }

    private static Socket ask(String path, String from) throws IOException {
        var socket = new Socket(api.base().getHost(), api.base().getPort(), InetAddress.ofLiteral(from), 0);
        socket.getOutputStream()
                .write(("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(StandardCharsets.US_ASCII));
        return socket;
    }

    private static int putUnsized(HttpClient client, String body) throws Exception {
        var request = HttpRequest.newBuilder(api.base().resolve("/v1/jobs"))
                .PUT(BodyPublishers.fromPublisher(BodyPublishers.ofString(body)));
        return client.send(request.build(), BodyHandlers.discarding()).statusCode();
    }

    private static String wideJob(int version) {
        var task = Map.of("Name", "t", "Driver", "raw_exec", "Config", Map.of("command", "true"));
        var wide = Map.of("LTarget", "${meta.wide}", "Operand", "=", "RTarget", version + "x".repeat(300_000));
        var group = Map.of("Name", "g", "Count", 0, "Tasks", List.of(task));
        return Json.text(
                Map.of("Job", Map.of("ID", "wide", "Constraints", List.of(wide), "TaskGroups", List.of(group))));
    }
}

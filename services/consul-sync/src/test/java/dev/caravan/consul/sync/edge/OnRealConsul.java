package dev.caravan.consul.sync.edge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.caravan.consul.Fixtures;
import dev.caravan.consul.sync.ServedNodes;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.node.Node;
import io.vertx.mutiny.core.Vertx;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of the whole loop share. All that a test starts ends with it. */
abstract class OnRealConsul {
    static final ConsulAccess OPEN = new ConsulAccess("", Optional.empty(), Optional.empty());

    /** Below the 30 s after which a watch returns anyway, so that only a watch that works can pass. */
    private static final Duration PATIENCE = Duration.ofSeconds(25);

    final ControlPlane cluster = new ControlPlane();
    private final Deque<AutoCloseable> started = new ArrayDeque<>();

    @TempDir
    Path folder;

    @AfterEach
    void stopAll() throws Exception {
        for (AutoCloseable each : started) {
            each.close();
        }
    }

    ConsulProcess consul(String name) {
        var consul = new ConsulProcess(folder, name);
        started.push(consul);
        return consul;
    }

    Node node(String name, ConsulProcess consul) {
        return cluster.put(Fixtures.node(name, "127.0.0.1", consul.agent()));
    }

    /** A consul-sync for these nodes, or for all. */
    SyncLoop sync(ConsulAccess access, Node... only) {
        Set<NodeId> followed = Stream.of(only).map(Node::id).collect(Collectors.toSet());
        Vertx vertx = Vertx.vertx();
        var loop = new SyncLoop(vertx, new ServedNodes(followed, _ -> true), access, cluster);
        started.push(vertx::closeAndAwait);
        started.push(loop);
        loop.start();
        cluster.attach(loop, followed);
        return loop;
    }

    /** A web server that answers with whatever status is set, and its port. */
    int web(String address, AtomicInteger status) throws IOException {
        return web(address, exchange -> {
            byte[] body = "a private page".getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(status.get(), body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
    }

    int web(String address, HttpHandler handler) throws IOException {
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral(address), 0), 0, "/", handler);
        server.start();
        started.push(() -> server.stop(0));
        return server.getAddress().getPort();
    }

    int healthyWeb() throws IOException {
        return web("127.0.0.1", new AtomicInteger(200));
    }

    void awaitConfirmed() {
        eventually(() -> assertThat(cluster.isAllConfirmed())
                .as("every allocation is confirmed")
                .isTrue());
    }

    void awaitChecks(AllocId id, CheckStatus... statuses) {
        eventually(() -> assertThat(cluster.get(id).registrations().checks().values())
                .extracting(CheckResult::status)
                .containsExactlyInAnyOrder(statuses));
    }

    /** Makes the loop list the agent that many times, by changing someone else's entry. */
    static void provokeSyncs(ConsulProcess consul, int times) {
        for (int i = 0; i < times; i++) {
            long before = consul.listings();
            consul.put("/v1/agent/service/register", Map.of("Name", "noise", "Tags", List.of("after-" + before)));
            eventually(() -> assertThat(consul.listings()).isGreaterThan(before));
        }
    }

    static String endpoint(JsonNode service) {
        return service.path("Address").asText() + " " + service.path("Port").asInt();
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .untilAsserted(assertion);
    }
}

package dev.caravan.agent.mesh;

import static dev.caravan.agent.Jobs.LOOP;
import static dev.caravan.agent.Jobs.service;
import static dev.caravan.agent.Jobs.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Jobs;
import dev.caravan.agent.Needs;
import dev.caravan.agent.alloc.Story;
import dev.caravan.agent.alloc.TestNode;
import dev.caravan.agent.mesh.envoy.ClusterDrift;
import dev.caravan.agent.mesh.envoy.EnvoyCluster;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.job.Job;
import dev.caravan.model.node.Node;
import dev.caravan.workload.Registration;
import dev.caravan.workload.Workload;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The watchdog with a real Consul, and a stand-in for Envoy's admin interface that answers as its documentation says. */
class EnvoyStoriesTest extends Story {
    private static final String STATS = """
            control_plane.connected_state: %d
            listener_manager.lds.update_rejected: %d
            listener_manager.lds.update_success: 1
            listener_manager.total_listeners_warming: 0
            listener_manager.workers_started: 1
            """;
    private static final String CLUSTER = "ledger.default.dc1.internal.0f0f.consul";
    private static final String STAND_IN =
            "sidecar_task {\n driver = \"raw_exec\"\n config {\n command = \"/bin/sh\"\n args = [\"-c\", \"%s\"]\n}\n}";

    private static TestConsul consul;
    private final Map<String, String> pages = new ConcurrentHashMap<>();
    private String proxy;
    private AllocId id;

    @BeforeAll
    static void startConsul(@TempDir Path logs) throws IOException {
        consul = new TestConsul(logs);
    }

    @AfterAll
    static void stopConsul() {
        consul.close();
    }

    @BeforeEach
    void startAgent() throws IOException {
        var mesh = new MeshFeature(new MeshSettings(
                MeshSettings.Proxy.ENVOY, "consul", Optional.empty(), Optional.empty(), Duration.ofMillis(600), 8));
        node.consulUrl = consul.url;
        node.features = () -> List.of(mesh);
        node.startAgent();
        var _ = mesh.nodeAttributes();
    }

    @Test
    void aWildcardIngressIsReadyWithoutItsListenerAndIsRestartedOnlyWhenItsEndpointsGoStale() throws Exception {
        registerLedger("one", 21_001);
        pages.put("/stats", STATS.formatted(1, 0));
        pages.put("/clusters", clusters(21_001));
        start("connect-ingress-gate", """
                service {
                  name = "gate"
                  connect {
                    gateway {
                      ingress {
                        listener {
                          port     = %d
                          protocol = "http"
                          service { name = "*" }
                        }
                      }
                    }
                    %s
                  }
                }""".formatted(Jobs.freePort(), STAND_IN.formatted(LOOP)));
        try (var _ = serveAdmin(node.path(id, proxy + "/secrets/envoy_admin.sock"))) {
            awaitCheck(CheckStatus.PASSING, "Consul has given it no listener");
            int restarts = node.task(id, proxy).restarts();

            pages.put("/stats", STATS.formatted(0, 0));
            awaitCheck(CheckStatus.CRITICAL, "it is not connected to Consul");
            node.await(id, _ -> events("Proxy Stalled: No update arrived") >= 2);
            pages.put("/stats", STATS.formatted(1, 0));
            awaitCheck(CheckStatus.PASSING, "");
            assertThat(node.task(id, proxy).restarts()).isEqualTo(restarts);

            registerLedger("two", 21_002);
            awaitCheck(CheckStatus.CRITICAL, "it lacks 127.0.0.1:21002 for ledger");
            pages.put("/clusters", clusters(21_001, 21_002));
            awaitCheck(CheckStatus.PASSING, "");

            consul.client.put("/v1/agent/service/deregister/one", Map.of());
            awaitCheck(CheckStatus.CRITICAL, "it still has 127.0.0.1:21001 for ledger");
            node.await(id, _ -> node.task(id, proxy).restarts() > restarts);
        }
    }

    @Test
    @Tag("docker")
    void aSidecarLacksAListenerOnlyIfEnvoyRefusedIt() throws Exception {
        Needs.throwawayMachine();
        start("connect-proxy-shop", """
                network { mode = "bridge" }
                service {
                  name = "shop"
                  port = "8080"
                  connect {
                    sidecar_service {
                      proxy {
                        upstreams {
                          destination_name = "ledger"
                          destination_peer = "paris"
                          local_bind_port  = 9191
                        }
                      }
                    }
                    %s
                  }
                }""".formatted(
                        STAND_IN.formatted("busybox httpd -p $NOMAD_ENVOY_ADMIN_ADDR_shop -h local;"
                                + " busybox httpd -p $NOMAD_PORT_connect_proxy_shop -h local; " + LOOP)));
        Path stats = node.path(id, proxy + "/local/stats");

        Files.writeString(stats, STATS.formatted(1, 0));
        awaitCheck(CheckStatus.PASSING, "no listener on port 9191");
        assertThat(events("Listener Left Out")).isPositive();
        Files.writeString(stats, STATS.formatted(1, 1));
        awaitCheck(CheckStatus.CRITICAL, "nothing listens on port 9191");
    }

    @Test
    void aClusterThatNeverAgreedWithTheCatalogIsNotStale() {
        var viaGateway = new EnvoyCluster(CLUSTER, "ledger", "", Set.of("10.0.0.9:8443"));
        var subset = new EnvoyCluster(CLUSTER, "ledger", "v1", Set.of("10.0.0.1:80"));

        assertThat(ClusterDrift.NONE
                        .next(viaGateway, Set.of("10.0.0.1:80"))
                        .next(viaGateway, Set.of())
                        .differences())
                .isEmpty();
        ClusterDrift agreed = ClusterDrift.NONE.next(subset, Set.of("10.0.0.1:80"));
        assertThat(agreed.next(subset, Set.of("10.0.0.1:80", "10.0.0.2:80")).differences())
                .isEmpty();
        assertThat(agreed.next(subset, Set.of("10.0.0.2:80")).differences())
                .singleElement()
                .asString()
                .contains("10.0.0.1:80");
        assertThat(EnvoyCluster.parse(
                        Stream.of(
                                "ab~v1." + CLUSTER + "::[fd00::1]:80::health_flags::healthy",
                                CLUSTER.replace("dc1", "dc2") + "::10.0.0.9:8443::health_flags::healthy"),
                        "dc1"))
                .containsExactly(new EnvoyCluster("ab~v1." + CLUSTER, "ledger", "v1", Set.of("[fd00::1]:80")));
    }

    /** Consul 1.7 knows neither ingress gateways nor peers, so a plain service takes the proxy's id. */
    private void start(String task, String group) throws Exception {
        Job job = service(group, shell("main", LOOP));
        proxy = task;
        id = node.run(job);
        node.await(id, it -> !it.taskStates().isEmpty() && (it.networkStatus() != null || !group.contains("bridge")));
        Node described = Node.described(Jobs.NODE)
                .name("test")
                .datacenter("dc1")
                .address(Jobs.LOOPBACK)
                .build();
        for (Registration each :
                new Workload(job, node.get(id), described).groupServices().services()) {
            consul.client.put(
                    "/v1/agent/service/register", Map.of("ID", each.id().value(), "Name", each.name()));
        }
        node.awaitLog(id, proxy, "ready");
    }

    private static void registerLedger(String instance, int port) throws Exception {
        consul.client.put(
                "/v1/agent/service/register",
                Map.of("ID", instance, "Name", "ledger", "Port", port, "Connect", Map.of("Native", true)));
        TestNode.eventually(
                () -> consul.client.get("/v1/catalog/connect/ledger").toString().contains(":" + port),
                () -> instance + " is not in the catalog");
    }

    private static String clusters(int... ports) {
        return CLUSTER + "::added_via_api::true\n"
                + IntStream.of(ports)
                        .mapToObj(port -> CLUSTER + "::127.0.0.1:" + port)
                        .map(host -> host + "::cx_active::0\n" + host + "::health_flags::healthy\n")
                        .collect(Collectors.joining());
    }

    private void awaitCheck(CheckStatus status, String words) {
        TestNode.eventually(
                () -> node.get(id).agentChecks().values().stream()
                        .anyMatch(check ->
                                check.status() == status && check.output().contains(words)),
                () -> node.get(id).agentChecks() + " " + node.events(id, proxy));
    }

    private long events(String start) {
        return node.events(id, proxy).stream()
                .filter(it -> it.startsWith(start))
                .count();
    }

    /** The socket's own path is too long to bind. */
    private ServerSocketChannel serveAdmin(Path socket) throws IOException {
        Path detour = Files.createSymbolicLink(node.data.resolve("s"), socket.getParent());
        var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(detour.resolve(socket.getFileName())));
        Thread.startVirtualThread(() -> {
            while (server.isOpen()) {
                try (var client = server.accept()) {
                    var request = ByteBuffer.allocate(1024);
                    client.read(request);
                    String page = pages.get(new String(request.array(), StandardCharsets.UTF_8).split("[ ?]", 3)[1]);
                    client.write(StandardCharsets.UTF_8.encode(
                            "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n"
                                    .formatted(page.length(), page)));
                } catch (IOException hungUp) {
                    // The agent gave up, or the server was closed.
                }
            }
        });
        return server;
    }
}

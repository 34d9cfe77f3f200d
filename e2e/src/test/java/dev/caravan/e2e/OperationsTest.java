package dev.caravan.e2e;

import static dev.caravan.e2e.lab.Lab.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.caravan.cli.cluster.Part;
import dev.caravan.cli.cluster.Role;
import dev.caravan.e2e.events.EventTopic;
import dev.caravan.e2e.lab.Http;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.SharedCluster;
import dev.caravan.e2e.lab.TestJob;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What an operator relies on: readiness, traces, and settings that are checked. */
@ExtendWith(SharedCluster.class)
class OperationsTest {
    private static final List<Part> FOLLOWERS = List.of(Part.SCHEDULER, Part.NODE_AGENT, Part.CONSUL_SYNC);

    @Test
    void readinessFollowsWhatEachServiceDependsOn(Lab lab) throws Exception {
        eventually(() ->
                assertThat(FOLLOWERS).allMatch(part -> readiness(lab, part).status() == 200));

        lab.cluster().signal(Part.KAFKA, "STOP");
        try {
            eventually(() ->
                    assertThat(FOLLOWERS).allMatch(part -> readiness(lab, part).status() == 503));
            assertThat(readiness(lab, Part.SCHEDULER).body()).contains("cluster-events", "nothing heard");
            assertThat(readiness(lab, Part.JOB_API).status()).isEqualTo(200);
        } finally {
            lab.cluster().signal(Part.KAFKA, "CONT");
        }

        lab.cluster().stop(Part.POSTGRES);
        eventually(() -> assertThat(readiness(lab, Part.JOB_API).status()).isEqualTo(503));
    }

    @Test
    void plansThatNobodyDecidesShowInReadinessAndCostNoJob(Lab lab) throws Exception {
        TestJob neighbour = lab.run(lab.job("neighbour"));
        TestJob waiting = lab.job("waiting");
        try (var events = new EventTopic(lab)) {
            eventually(() -> assertThat(events.next()).anyMatch(it -> it.value().contains(neighbour.id())));
            lab.cluster().signal(Part.SCHEDULER, "STOP");
            lab.api().call("PUT", "/v1/jobs", waiting.request());
            eventually(() -> assertThat(events.next()).anyMatch(it -> it.value().contains(waiting.id())));
            lab.cluster().signal(Part.POSTGRES, "STOP");
            lab.cluster().signal(Part.SCHEDULER, "CONT");
            eventually(() -> assertThat(readiness(lab, Part.SCHEDULER).body()).contains("has decided no plan for"));
        } finally {
            lab.cluster().signal(Part.POSTGRES, "CONT");
            lab.cluster().signal(Part.SCHEDULER, "CONT");
        }
        eventually(() -> lab.assertRunsOnce(waiting));
        eventually(() -> assertThat(readiness(lab, Part.SCHEDULER).status()).isEqualTo(200));
        lab.assertRunsOnce(neighbour);
    }

    @Test
    void aSchedulerThatHearsKafkaIsNotReadyWithoutTheClustersState(Lab lab) throws Exception {
        var scheduler = new Part(Role.SCHEDULER, 7);
        String notJobApi = lab.cluster().url(Part.CONSUL_SYNC).toString();
        lab.cluster().configure(scheduler, Map.of("caravan.api-url", notJobApi));
        lab.cluster().start(scheduler);
        try {
            eventually(() -> assertThat(readiness(lab, scheduler).body()).doesNotContain("nothing heard"));

            assertThat(readiness(lab, scheduler).status()).isEqualTo(503);
            assertThat(readiness(lab, scheduler).body()).contains("not yet read from job-api");
        } finally {
            lab.cluster().stop(scheduler);
        }
    }

    @Test
    void anEvaluationIsOneTraceThroughAllFourServices(Lab lab) throws Exception {
        var exports = new CopyOnWriteArrayList<String>();
        HttpServer collector = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        collector.createContext("/v1/traces", exchange -> {
            exports.add(new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        collector.start();
        Part[] services =
                Stream.concat(Stream.of(Part.JOB_API), FOLLOWERS.stream()).toArray(Part[]::new);
        String endpoint = "http://127.0.0.1:" + collector.getAddress().getPort() + "/v1/traces";
        try {
            lab.cluster().stop(services);
            Stream.of(services)
                    .forEach(part -> lab.cluster().wrap(part, "env", "CARAVAN_TRACING_ENDPOINT=" + endpoint));
            lab.cluster().start(services);
            // Work that a service learns of from a snapshot has passed through no record.
            eventually(() ->
                    assertThat(FOLLOWERS).allMatch(part -> readiness(lab, part).status() == 200));
            lab.awaitCaughtUp();

            TestJob job = lab.run(lab.job("traced"));

            String evaluation = lab.allocations(job).getFirst().path("EvalID").asText();
            String trace = new String(HexFormat.of().parseHex(evaluation.replace("-", "")), ISO_8859_1);
            Map.of(
                            "caravan-job-api", "plans to assignments",
                            "caravan-scheduler", "cluster-events to plans",
                            "caravan-node-agent", "assignments to allocation-status",
                            "caravan-consul-sync", "assignments to allocation-status")
                    .forEach((service, span) -> eventually(() -> assertThat(exports)
                            .as("a span %s of %s", span, service)
                            .anyMatch(sent -> sent.contains(service) && sent.contains(span) && sent.contains(trace))));
        } finally {
            Stream.of(services).forEach(lab.cluster()::wrap);
            lab.cluster().stop(services);
            collector.stop(0);
        }
    }

    @Test
    void misspeltSettingsAreAllNamedAtOnce(Lab lab) throws Exception {
        var scheduler = new Part(Role.SCHEDULER, 8);
        lab.cluster().configure(scheduler, Map.of("caravan.scheduler.heartbeat-grase", "30s"));
        lab.cluster().wrap(scheduler, "env", "CARAVAN_TOKN=hunter2");

        assertThatThrownBy(() -> lab.cluster().start(scheduler))
                .hasMessageContainingAll(
                        "did you mean caravan.scheduler.heartbeat-grace?", "did you mean CARAVAN_TOKEN?")
                .hasMessageNotContaining("hunter2");
        lab.cluster().stop(scheduler);
    }

    @Test
    void anAgentTakesItsSettingsFromNomadsFile(Lab lab, @TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("client.hcl"), """
                datacenter = "overridden"
                client {
                  node_class = "moved"
                  meta { "rack.row" = "${seven}" }
                  reserved { reserved_ports = "0-1024" }
                  servers = ["192.0.2.1"]
                }
                """);

        Part agent = lab.startAgent(18, Map.of("caravan.nomad-config", folder.toString()));

        String id = lab.api().list("/v1/nodes").stream()
                .filter(node -> node.path("Name").asText().equals("node-18"))
                .findAny()
                .orElseThrow()
                .path("ID")
                .asText();
        var node = lab.api().get("/v1/node/" + id);
        assertThat(Stream.of(
                        "/Datacenter", "/NodeClass", "/Meta/rack.row", "/ReservedResources/Networks/ReservedHostPorts"))
                .map(path -> node.at(path).asText())
                .containsExactly("dc18", "moved", "${seven}", "0-1024");
        assertThat(lab.cluster().lastLines(agent)).contains("Ignored in Nomad's configuration: client.servers");
    }

    @Test
    void nomadsRestrictionsHoldAndAnUnknownKeyStopsTheStart(Lab lab, @TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("client.hcl"), "client { forbid_everything = true }");
        var settings = Map.of("caravan.nomad-config", folder.toString());
        assertThatThrownBy(() -> lab.startAgent(19, settings))
                .hasMessageContaining(file + ": client.forbid_everything");
        lab.cluster().stop(new Part(Role.NODE_AGENT, 19));

        Files.writeString(file, """
                client {
                  max_kill_timeout    = "1s"
                  disable_remote_exec = true
                  options {
                    "driver.denylist"      = "docker, java"
                    "user.denylist"        = "nobody"
                    "user.checked_drivers" = "raw_exec"
                    "env.denylist"         = "HOME"
                  }
                }
                """);
        lab.startAgent(19, settings);
        TestJob denied = lab.job("denied-user").inDatacenter("dc19");
        denied.task().put("User", "nobody");
        TestJob neighbour = lab.job("allowed-user").inDatacenter("dc19");
        neighbour.task().put("KillTimeout", 60_000_000_000L);
        lab.trySubmit(denied);
        lab.run(neighbour);

        eventually(() -> assertThat(lab.allocations(denied).toString()).contains("caravan.node.denied-users"));
        assertThat(denied.starts()).isEmpty();
        assertThat(Files.readString(Path.of("/proc/" + neighbour.starts().getFirst() + "/environ"), ISO_8859_1))
                .contains("NOTES=")
                .doesNotContain("\0HOME=");
        String node = lab.allocations(neighbour).getFirst().path("NodeID").asText();
        assertThat(lab.api().get("/v1/node/" + node).at("/Drivers/java").toString())
                .contains("denied-drivers");
        assertThat(execRefusal(lab, neighbour)).contains("disable-remote-exec");
        lab.stop(neighbour);
        eventually(() -> assertThat(lab.allocations(neighbour).toString()).contains("Waiting 1s before force killing"));
    }

    private static String execRefusal(Lab lab, TestJob job) throws Exception {
        var url = URI.create("ws://%s/v1/client/allocation/%s/exec?task=app&command=%%5B%%22true%%22%%5D"
                .formatted(
                        lab.api().base().getAuthority(),
                        lab.allocations(job).getFirst().path("ID").asText()));
        var reason = new CompletableFuture<String>();
        try (HttpClient client = HttpClient.newHttpClient()) {
            client.newWebSocketBuilder()
                    .buildAsync(url, new WebSocket.Listener() {
                        @Override
                        public CompletionStage<?> onClose(WebSocket socket, int status, String why) {
                            reason.complete(why);
                            return reason;
                        }
                    })
                    .get();
            return reason.get(Lab.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }
    }

    private static Http.Reply readiness(Lab lab, Part part) {
        return new Http(lab.cluster().url(part)).send("GET", "/q/health/ready", "");
    }
}

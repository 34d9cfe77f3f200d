package dev.caravan.agent.alloc;

import static dev.caravan.agent.Jobs.LOOP;
import static dev.caravan.agent.Jobs.NO_RESTART;
import static dev.caravan.agent.Jobs.freePort;
import static dev.caravan.agent.Jobs.service;
import static dev.caravan.agent.Jobs.shell;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.caravan.agent.consul.ConsulAgentClient;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import dev.caravan.model.tls.ServiceTls;
import dev.caravan.workload.CheckId;
import dev.caravan.workload.DeclaredChecks;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ServiceStoriesTest extends Story {
    private static final String WEB = "service { name = \"web\" }";
    private static final String POLITE = "trap 'echo signalled; exit' INT; " + LOOP;
    private static final String QUICK_RESTART = "restart {\n attempts = 5\n delay = \"10ms\"\n}";

    @Test
    void theSignalWaitsForTheDeregistrationAndThenForBothDelays() throws Exception {
        AllocId id =
                ready(service(WEB, "shutdown_delay = \"200ms\"", shell("main", POLITE, "shutdown_delay = \"300ms\"")));
        node.confirming = false;
        node.stop(id);
        node.await(id, it -> !it.groupServing());
        Thread.sleep(700);
        assertThat(node.log(id, "main")).doesNotContain("signalled");

        Instant confirmed = Instant.now();
        node.confirming = true;
        node.change(id, it -> it);

        node.await(id, ClientStatus.COMPLETE);
        assertThat(node.log(id, "main")).contains("signalled");
        assertThat(node.task(id, "main").finishedAt()).isAfter(confirmed.plusMillis(500));
    }

    @Test
    void anUnconfirmedRemovalDelaysTheStopOnlySoLongAndIsAnEvent() throws IOException {
        node.deregistrationLimit = Duration.ofMillis(100);
        AllocId id = ready(service(shell("main", POLITE, WEB)));
        node.confirming = false;

        node.stop(id);

        node.await(id, ClientStatus.COMPLETE);
        assertThat(node.events(id, "main")).anyMatch(it -> it.startsWith("Deregistration Unconfirmed"));
    }

    @Test
    void aRestartByHandLeavesRotationFirstAndSpendsNoAttempt() throws IOException {
        AllocId id = ready(service(NO_RESTART, WEB, shell("main", POLITE, WEB)));
        node.confirming = false;

        node.handle(id).restart("main");
        node.await(id, it -> !it.groupServing() && !node.task(id, "main").serving());
        assertThat(node.log(id, "main")).isEqualTo("ready\n");
        node.confirming = true;
        node.change(id, it -> it);

        node.awaitLog(id, "main", "ready\nsignalled\nready\n");
        node.await(id, it -> it.groupServing() && node.task(id, "main").serving());
    }

    @Test
    void aServiceAddedInPlaceIsServedWithoutARestart() throws IOException {
        AllocId id = ready(service(shell("main", LOOP)));

        node.updateInPlace(id, service(shell("main", LOOP, WEB)));

        node.await(id, _ -> node.task(id, "main").serving());
        assertThat(node.log(id, "main")).isEqualTo("ready\n");
    }

    @Test
    void aServiceThatCannotBeResolvedFailsTheAllocationWithTheReason() throws IOException {
        String unknown = "service {\n name = \"web\"\n address = \"${meta.absent}\"\n}";
        AllocId ofGroup = node.startAgent().run(service(unknown, shell("main", LOOP)));
        AllocId ofTask = node.run(service(shell("main", LOOP, unknown)));

        for (AllocId id : List.of(ofGroup, ofTask)) {
            node.await(id, ClientStatus.FAILED);
            assertThat(node.events(id, "main"))
                    .anyMatch(it -> it.contains("service \"web\" cannot be registered") && it.contains("meta.absent"));
        }
        assertThat(node.task(ofGroup, "main").startedAt()).isNull();
    }

    @Test
    void aBuiltInCheckIsReportedAndRestartsItsTaskWhenItFails() throws IOException {
        var answer = new AtomicInteger(200);
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/health", exchange -> {
            exchange.sendResponseHeaders(
                    exchange.getRequestHeaders().getFirst("Host").equals("shop.test") ? answer.get() : 404, -1);
            exchange.close();
        });
        server.start();
        try {
            AllocId id = ready(service(
                    QUICK_RESTART,
                    "network {\n port \"http\" { static = "
                            + server.getAddress().getPort() + " }\n}",
                    shell("main", POLITE, """
                    service {
                      name     = "web"
                      provider = "nomad"
                      port     = "http"
                      check {
                        type     = "http"
                        path     = "/health"
                        interval = "1s"
                        timeout  = "1s"
                        header { Host = ["shop.test"] }
                        check_restart { limit = 1 }
                      }
                    }""")));
            node.await(
                    id,
                    it -> it.agentChecks().values().stream().anyMatch(check -> check.status() == CheckStatus.PASSING));

            answer.set(500);

            node.awaitLog(id, "main", "ready\nsignalled\nready\n");
            node.await(
                    id,
                    _ -> node.events(id, "main").stream()
                            .anyMatch(it -> it.startsWith("Restart Signaled: healthcheck")));
        } finally {
            server.stop(0);
        }
    }

    @Test
    void aScriptFeedsConsulAndOnlyAFailureThatConsulConfirmsRestartsTheTask() throws Exception {
        Job job = service(QUICK_RESTART, shell("main", POLITE, """
                service {
                  name = "web"
                  check {
                    type     = "script"
                    command  = "/bin/sh"
                    args     = ["-c", "[ ! -e ${NOMAD_TASK_DIR}/broken ] || exit 2"]
                    interval = "1s"
                    timeout  = "5s"
                    check_restart {
                      limit = 1
                      grace = "0s"
                    }
                  }
                }"""));
        CheckKey key = DeclaredChecks.of(job.taskGroups().getFirst()).getFirst().key();
        Process consul = startConsul();
        try (var client = new ConsulAgentClient(node.consulUrl, "", ServiceTls.NONE.context())) {
            AllocId id = ready(job);
            CheckId check = CheckId.of(id, key);
            TestNode.eventually(() -> registered(check), () -> "Consul does not answer");
            TestNode.eventually(
                    () -> client.statusOf(check).equals(Optional.of(CheckStatus.PASSING)),
                    () -> "the check is not fed");

            var stale = Map.of(key, new CheckResult("script", CheckStatus.CRITICAL, Instant.now(), ""));
            node.change(id, it -> it.withRegistrations(new Registrations(0, 0, List.of(), stale, List.of())));
            Thread.sleep(1500);
            assertThat(node.log(id, "main")).isEqualTo("ready\n");

            Files.createFile(node.path(id, "main/local/broken"));
            node.awaitLog(id, "main", "ready\nsignalled\nready\n");
        } finally {
            consul.destroyForcibly().waitFor();
        }
    }

    private Process startConsul() throws IOException {
        String ports = "ports { http = %d, server = %d, serf_lan = %d, serf_wan = -1, dns = -1, grpc = -1 }"
                .formatted(node.consulUrl.getPort(), freePort(), freePort());
        return new ProcessBuilder(
                        "consul",
                        "agent",
                        "-dev",
                        "-bind",
                        "127.0.0.1",
                        "-hcl",
                        ports,
                        "-hcl",
                        "disable_update_check = true")
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    private boolean registered(CheckId check) throws InterruptedException {
        var body = HttpRequest.BodyPublishers.ofString(
                Json.text(Map.of("ID", check.value(), "Name", "script", "TTL", "1m")));
        try (var http = HttpClient.newHttpClient()) {
            var request = HttpRequest.newBuilder(node.consulUrl.resolve("/v1/agent/check/register"))
                    .PUT(body)
                    .build();
            return http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode() == 200;
        } catch (IOException notYet) {
            return false;
        }
    }
}

package dev.caravan.cli.leftovers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.terminal.Terminal;
import dev.caravan.model.json.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class LeftoversTest {
    private static SecureConsul consul;

    private record Run(int status, String output) {}

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        consul = new SecureConsul(folder);
        consul.start();
    }

    @AfterAll
    static void stop() {
        consul.close();
    }

    @Test
    void listsFirstThenRemovesEachEntryWhereItIsHeldAndTouchesNothingElse() throws Exception {
        register(consul.server(), "_nomad-task-1-web app/é?", "web");
        register(consul.server(), "_caravan-1", "web");
        register(consul.client(), "_nomad-client-2", "nomad-client");
        register(consul.client(), "printer_nomad-", "printer");
        consul.server()
                .endpoint()
                .send(
                        "PUT",
                        "/v1/catalog/register",
                        Map.of(
                                "Node",
                                "gone",
                                "Address",
                                "127.0.0.3",
                                "Service",
                                Map.of("ID", "_nomad-task-3", "Service", "db")));
        SecureConsul.eventually(() -> catalog().size() == 5);

        assertThat(Json.read(leftovers("--json").output(), JsonNode.class))
                .map(each -> each.path("Node").asText() + " " + each.path("ID").asText() + " "
                        + each.path("HeldBy").asText())
                .containsExactly(
                        "elm _nomad-client-2 unreached-agent",
                        "gone _nomad-task-3 catalog",
                        "oak _nomad-task-1-web app/é? agent");
        assertThat(leftovers().output()).contains("Found 3. Nothing was changed");
        assertThat(leftovers("--remove", "--service", "db").output()).contains("Removed 1 of 1.");
        assertThat(catalog()).hasSize(4);

        Run partial = leftovers("--remove");
        assertThat(partial.status()).isOne();
        assertThat(partial.output()).contains("Not removed: _nomad-client-2 on elm", "Removed 1 of 2.");

        assertThat(leftovers("--remove", "--all-agents").status()).isZero();
        assertThat(catalog()).containsExactlyInAnyOrder("_caravan-1", "printer_nomad-");
        assertThat(consul.server().ownServices())
                .map(ConsulCatalogClient.Service::id)
                .containsExactly("_caravan-1");
        assertThat(consul.client().ownServices())
                .map(ConsulCatalogClient.Service::id)
                .containsExactly("printer_nomad-");
    }

    @Test
    void aWrongTokenIsAnErrorAndIsNotRepeated() {
        assertThatThrownBy(() -> with("CONSUL_HTTP_TOKEN", "mistaken").nodeName())
                .hasMessageContaining("403")
                .hasMessageNotContaining("mistaken");
    }

    @Test
    void theServersCertificateIsChecked() {
        assertThatThrownBy(() -> with("CONSUL_TLS_SERVER_NAME", "other.consul").nodeName())
                .hasMessageContaining("not for other.consul");
        assertThatThrownBy(() -> with("CONSUL_CACERT", "").nodeName()).hasMessageContaining("certification path");
        assertThat(with("CONSUL_TLS_SERVER_NAME", "").nodeName()).isEqualTo("oak");
    }

    private static ConsulCatalogClient with(String variable, String value) {
        Map<String, String> environment = consul.environment();
        environment.put(variable, value);
        return ConsulCatalogClient.from(environment);
    }

    private static void register(ConsulCatalogClient agent, String id, String name) {
        agent.endpoint()
                .send(
                        "PUT",
                        "/v1/agent/service/register",
                        Map.of("ID", id, "Name", name, "Check", Map.of("TTL", "1h")));
    }

    private static List<String> catalog() {
        ConsulCatalogClient server = consul.server();
        return server.nodes().stream()
                .flatMap(node -> server.catalogServices(node.node()).stream())
                .map(ConsulCatalogClient.Service::id)
                .filter(id -> !id.equals("consul"))
                .toList();
    }

    private static Run leftovers(String... arguments) {
        var output = new StringWriter();
        var writer = new PrintWriter(output, true);
        int status = CommandLine.populateCommand(new LeftoversCommand(), arguments)
                .run(consul.environment(), new Terminal(writer, writer, false));
        return new Run(status, output.toString());
    }
}

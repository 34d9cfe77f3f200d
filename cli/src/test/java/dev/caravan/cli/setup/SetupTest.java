package dev.caravan.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.http.ConsulVariables;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.http.RequestFailure;
import dev.caravan.cli.terminal.Terminal;
import dev.caravan.model.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** A real Consul with ACLs, behind the adapter that stands in for its JWT method. Each test has a method of its own. */
class SetupTest {
    private static final String MANAGEMENT = "management";
    private static final String KEYS = "http://127.0.0.1:4646/.well-known/jwks.json";
    private static final List<Process> PROCESSES = new ArrayList<>();

    private static String adapterUrl;
    private static HttpEndpoint consul;

    @BeforeAll
    static void start() throws Exception {
        int port = freePort();
        String consulUrl = "http://127.0.0.1:" + port;
        String config = """
                disable_update_check = true
                ports { http = %d, serf_lan = %d, server = %d, serf_wan = -1, dns = -1, grpc = -1 }
                acl { enabled = true, default_policy = "deny", tokens { master = "%s" } }
                """.formatted(port, freePort(), freePort(), MANAGEMENT);
        PROCESSES.add(new ProcessBuilder("consul", "agent", "-dev", "-bind=127.0.0.1", "-hcl", config)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start());
        PROCESSES.add(new ProcessBuilder("../e2e/consul-jwt-adapter", "--consul", consulUrl).start());
        adapterUrl = PROCESSES.getLast().inputReader().readLine();
        consul = ConsulVariables.endpoint(variables(adapterUrl, MANAGEMENT));
        for (int attempt = 0; ; attempt++, Thread.sleep(100)) {
            try {
                get("auth-methods");
                return;
            } catch (RequestFailure notYet) {
                assertThat(attempt).as(notYet.getMessage()).isLessThan(600);
            }
        }
    }

    @AfterAll
    static void stop() {
        PROCESSES.forEach(process -> process.destroyForcibly().onExit().join());
    }

    @Test
    void itMakesWhatNomadsDocumentationDescribesAndASecondRunChangesNothing() throws Exception {
        setup("", "--yes", "--jwks-url", KEYS);

        assertThat(get("auth-method/nomad-workloads").path("Config"))
                .isEqualTo(Json.read("""
                {"JWKSURL": "%s", "JWTSupportedAlgs": ["RS256"], "BoundAudiences": ["consul.io"],
                 "ClaimMappings": {"nomad_namespace": "nomad_namespace", "nomad_job_id": "nomad_job_id",
                                   "nomad_task": "nomad_task", "nomad_service": "nomad_service"}}""".formatted(KEYS), JsonNode.class));
        assertThat(rules("nomad-workloads"))
                .containsExactlyInAnyOrder(
                        "\"nomad_service\" in value: service ${value.nomad_service}",
                        "\"nomad_service\" not in value: role nomad-tasks-${value.nomad_namespace}");
        assertThat(get("role/name/nomad-tasks-default").at("/Policies/0/Name").asText())
                .isEqualTo("nomad-tasks-default");
        List<JsonNode> before = everything();

        assertThat(setup("", "--jwks-url", KEYS)).contains("Nothing was changed");
        assertThat(everything()).isEqualTo(before);

        assertThat(setup("yes\n", "--namespace", "shop"))
                .contains("key_prefix \"shop/\"", "Create the role nomad-tasks-shop")
                .doesNotContain("auth method", "binding rule");
        assertThatThrownBy(() -> setup("", "--yes", "--namespace", "Shop")).hasMessageContaining("ignores case");
    }

    @Test
    void anOperatorsRulesAndRolesStayAndOnlyTheKeysOfTheirMethodChange(@TempDir Path folder) throws Exception {
        put(
                "auth-method",
                Map.of(
                        "Name",
                        "moved",
                        "Type",
                        "jwt",
                        "Config",
                        Map.of("JWKSURL", "http://127.0.0.1:1/old", "BoundAudiences", List.of("theirs"))));
        put(
                "binding-rule",
                Map.of(
                        "AuthMethod",
                        "moved",
                        "Selector",
                        "value.nomad_namespace == bank",
                        "BindType",
                        "service",
                        "BindName",
                        "${value.nomad_service}"));
        put("role", Map.of("Name", "nomad-tasks-bank", "ServiceIdentities", List.of(Map.of("ServiceName", "bank"))));
        JsonNode role = get("role/name/nomad-tasks-bank");
        Path authority = Files.writeString(folder.resolve("ca.pem"), "-----BEGIN CERTIFICATE-----");

        String output = setup(
                "",
                "--yes",
                "--auth-method=moved",
                "--namespace=bank",
                "--jwks-url",
                KEYS,
                "--jwks-ca-file=" + authority);

        assertThat(output).contains("no longer those at http://127.0.0.1:1/old");
        assertThat(get("auth-method/moved").path("Config"))
                .isEqualTo(Json.MAPPER.valueToTree(Map.of(
                        "JWKSURL",
                        KEYS,
                        "JWKSCACert",
                        "-----BEGIN CERTIFICATE-----\n",
                        "BoundAudiences",
                        List.of("theirs"))));
        assertThat(rules("moved"))
                .filteredOn(it -> it.contains(": service "))
                .singleElement()
                .asString()
                .contains("== bank");
        assertThat(get("role/name/nomad-tasks-bank")).isEqualTo(role);
    }

    @Test
    void whatIsNotAgreedOrNotPossibleChangesNothingAndSaysWhy() {
        List<JsonNode> before = everything();
        String[] arguments = {"--auth-method=other", "--jwks-url", KEYS};

        assertThatThrownBy(() -> setup("", arguments)).hasMessageContaining("--yes");
        assertThatThrownBy(() -> setup("no\n", arguments)).hasMessageContaining("--yes");
        assertThatThrownBy(() -> setup("y\n", "--auth-method=other")).hasMessageContaining("give --jwks-url");
        assertThatThrownBy(() -> setup("y\n", "--namespace", "a\"b")).hasMessageContaining("--namespace takes");
        assertThatThrownBy(() -> run(variables(adapterUrl, ""), "y\n", arguments))
                .hasMessageContaining("acl = \"write\"");

        assertThat(everything()).isEqualTo(before);
    }

    private static String setup(String answers, String... arguments) throws IOException {
        return run(variables(adapterUrl, MANAGEMENT), answers, arguments);
    }

    private static String run(Map<String, String> variables, String answers, String... arguments) throws IOException {
        var output = new StringWriter();
        var writer = new PrintWriter(output, true);
        var command = new SetupCommand();
        new CommandLine(command)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .parseArgs(
                        Stream.concat(Stream.of("consul"), Stream.of(arguments)).toArray(String[]::new));
        var input = new ByteArrayInputStream(answers.getBytes(StandardCharsets.UTF_8));
        assertThat(command.run(variables, input, new Terminal(writer, writer, false)))
                .isZero();
        return output.toString();
    }

    private static Map<String, String> variables(String address, String token) {
        return Map.of("CONSUL_HTTP_ADDR", address, "CONSUL_HTTP_TOKEN", token);
    }

    /** Each entry has the index of its last change. */
    private static List<JsonNode> everything() {
        return Stream.of("auth-methods", "binding-rules", "roles", "policies")
                .map(SetupTest::get)
                .toList();
    }

    private static List<String> rules(String method) {
        return get("binding-rules?authmethod=" + method)
                .valueStream()
                .map(it -> it.path("Selector").asText() + ": "
                        + it.path("BindType").asText() + " "
                        + it.path("BindName").asText())
                .toList();
    }

    private static JsonNode get(String path) {
        return consul.send("GET", "/v1/acl/" + path, null).json();
    }

    private static void put(String path, Object body) {
        consul.send("PUT", "/v1/acl/" + path, body);
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}

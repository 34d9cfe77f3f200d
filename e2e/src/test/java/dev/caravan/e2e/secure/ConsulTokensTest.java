package dev.caravan.e2e.secure;

import static dev.caravan.e2e.lab.Lab.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Http;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.OwnCluster;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A Consul that denies by default is prepared with {@code caravan setup consul}. The agent and consul-sync have only the
 * policy {@code caravan-node}, which allows less than the client token of Nomad's documentation.
 */
@Tag("docker")
class ConsulTokensTest {
    private static final String MANAGEMENT = "management";
    private static final String JOB = """
            job "%s" {
              namespace = "%s"
              group "main" {
                ephemeral_disk { size = 110 }
                %s
                task "app" {
                  driver = "raw_exec"
                  config {
                    command = "/bin/sh"
                    args    = ["-c", %s]
                  }
                  env { OUT = "%s" }
                  resources { memory = 16 }
                  %s
                }
              }
            }
            """;
    private static final String SHOW_ALL = "{ env; cat local/* secrets/*; echo ready; } >$OUT; exec sleep 3600";

    private static OwnCluster own;
    private static LocalCluster cluster;
    private static Process adapter;
    private static String adapterUrl;
    private static String nodeToken;
    private static Http api;
    private static Http consul;

    @BeforeAll
    static void start() throws Exception {
        own = new OwnCluster("consul-tokens");
        cluster = own.cluster();
        Path folder = cluster.spec().folder();
        Files.writeString(
                folder.resolve("consul.hcl"),
                "acl { enabled = true, default_policy = \"deny\", tokens { master = \"%s\", agent = \"%1$s\" } }"
                        .formatted(MANAGEMENT));
        cluster.start(Part.POSTGRES, Part.KAFKA, Part.CONSUL);
        api = new Http(cluster.url(Part.JOB_API));
        consul = new Http(cluster.url(Part.CONSUL));
        adapter = new ProcessBuilder(
                        program("e2e/consul-jwt-adapter"),
                        "--consul",
                        consul.base().toString())
                .start();
        adapterUrl = adapter.inputReader().readLine();
        eventually(() -> manage("GET", "acl/roles", ""));
        setup("--jwks-url", api.base() + "/.well-known/jwks.json", "--namespace", "default", "--namespace", "bank");
        nodeToken = manage("PUT", "acl/token", "{\"Policies\": [{\"Name\": \"caravan-node\"}]}")
                .path("SecretID")
                .asText();
        cluster.configure(Part.CONSUL_SYNC, Map.of("caravan.consul.token", nodeToken));
        cluster.configure(
                Part.NODE_AGENT,
                Map.of(
                        "caravan.node.consul.token",
                        nodeToken,
                        "caravan.node.docker.endpoint",
                        "unix://" + folder.resolve("no-docker.sock"),
                        "caravan.node.cpu-total-mhz",
                        "10000"));
        cluster.start(Part.ALL, _ -> {});
        for (String namespace : List.of("bank", "bank-eu")) {
            api.call("PUT", "/v1/namespace/" + namespace, Json.text(Map.of("Name", namespace)));
            manage("PUT", "kv/" + namespace + "/pin", "pin-of-" + namespace);
        }
    }

    @AfterAll
    static void stop() {
        if (adapter != null) {
            adapter.destroyForcibly().onExit().join();
        }
        own.close();
    }

    @Test
    void aJobReadsOnlyItsNamespacesKeysWithATokenThatEndsWithIt() throws Exception {
        run("teller", "bank", "service { name = \"teller\" }", SHOW_ALL, "consul {}\n" + reading("bank/pin"));
        run("curious", "bank", "", SHOW_ALL, reading("bank-eu/pin"));
        run("branch", "bank-eu", "", SHOW_ALL, reading("bank-eu/pin"));

        String seen = awaitOutput("teller", "ready");
        String token = variable(seen, "CONSUL_TOKEN");
        assertThat(seen).contains("pin-of-bank").doesNotContain(nodeToken);
        assertThat(status("GET", "kv/bank/pin", token, "")).isEqualTo(200);
        assertThat(status("GET", "kv/bank-eu/pin", token, "")).isEqualTo(403);
        assertThat(status("PUT", "kv/bank/pin", token, "changed")).isEqualTo(403);
        eventually(() -> assertThat(manage("GET", "catalog/service/teller", "")).hasSize(1));
        eventually(() -> assertThat(why("curious", "bank")).contains("bank-eu/pin", "403"));
        eventually(() -> assertThat(why("branch", "bank-eu")).contains("caravan setup consul --namespace bank-eu"));

        assertThat(setup("--namespace", "bank-eu")).contains("Create the role nomad-tasks-bank-eu");
        assertThat(awaitOutput("branch", "ready")).contains("pin-of-bank-eu").doesNotContain(nodeToken, "CONSUL_TOKEN");
        assertThat(output("curious")).doesNotExist();
        assertThat(awaitOutput("teller", "ready"))
                .as("the output of its only start")
                .isEqualTo(seen);

        cluster.kill(Part.NODE_AGENT);
        api.call("DELETE", "/v1/job/teller?namespace=bank", "");
        api.call("DELETE", "/v1/job/curious?namespace=bank", "");
        api.call("DELETE", "/v1/job/branch?namespace=bank-eu", "");
        cluster.start(Part.NODE_AGENT);
        awaitNoLogins();
        assertThat(status("GET", "kv/bank/pin", token, "")).isEqualTo(403);
        assertThat(manage("GET", "catalog/service/teller", "")).isEmpty();
        assertThat(Files.readString(cluster.spec().log(Part.NODE_AGENT))).doesNotContain(token, nodeToken);
    }

    @Test
    void aNativeTaskActsAsItsOwnServiceAndNoOther() throws Exception {
        run(
                "native",
                "default",
                "service {\n name = \"own-${node.datacenter}\"\n task = \"app\"\n connect { native = true }\n}",
                SHOW_ALL,
                "");

        String seen = awaitOutput("native", "ready");
        String token = variable(seen, "CONSUL_HTTP_TOKEN");
        assertThat(seen).doesNotContain(nodeToken);
        assertThat(status("GET", "agent/connect/ca/leaf/own-dc1", token, "")).isEqualTo(200);
        assertThat(status("GET", "agent/connect/ca/leaf/other", token, "")).isEqualTo(403);
        assertThat(status("GET", "kv/default/any", token, "")).isEqualTo(403);

        api.call("DELETE", "/v1/job/native", "");
        awaitNoLogins();
    }

    @Test
    void aSidecarCarriesTrafficThoughNoNodeMayMakeTokens() throws Exception {
        assumeTrue(
                Lab.MUST_RUN_ALL,
                "it changes the machine's bridges and firewall, so it runs only with CARAVAN_TEST_ALL=1");
        assertThat(status("PUT", "acl/token", nodeToken, "{}")).isEqualTo(403);
        manage(
                "POST",
                "connect/intentions",
                "{\"SourceName\": \"echo\", \"DestinationName\": \"echo\", \"Action\": \"allow\"}");

        run("echo", "default", """
                network { mode = "bridge" }
                service {
                  name = "echo"
                  port = "8080"
                  connect {
                    sidecar_service {
                      proxy {
                        upstreams {
                          destination_name = "echo"
                          local_bind_port  = 9191
                        }
                      }
                    }
                  }
                }""", """
                echo through the mesh >local/index.html
                busybox httpd -f -p 127.0.0.1:8080 -h local &
                until busybox timeout 5 busybox wget -qO $OUT http://127.0.0.1:9191/; do sleep 0.5; done
                wait""", "");

        awaitOutput("echo", "through the mesh");
        assertThat(logins())
                .singleElement()
                .satisfies(it -> assertThat(
                                it.at("/ServiceIdentities/0/ServiceName").asText())
                        .isEqualTo("echo"));
        api.call("DELETE", "/v1/job/echo", "");
        awaitNoLogins();
    }

    private static void run(String id, String namespace, String inGroup, String script, String inTask) {
        String file = JOB.formatted(id, namespace, inGroup, Json.text(script), output(id), inTask);
        JsonNode job = api.call("POST", "/v1/jobs/parse", Json.text(Map.of("JobHCL", file)));
        api.call("PUT", "/v1/jobs", Json.text(Map.of("Job", job)));
    }

    private static String reading(String key) {
        return "template {\n destination = \"local/out\"\n data = %s\n}"
                .formatted(Json.text("{{ key \"" + key + "\" }}\n"));
    }

    private static Path output(String job) {
        return cluster.spec().folder().resolve(job + ".out");
    }

    private static String awaitOutput(String job, String end) throws IOException {
        eventually(() -> assertThat(output(job)).content().endsWith(end + "\n"));
        return Files.readString(output(job));
    }

    private static String variable(String output, String name) {
        return output.lines()
                .filter(it -> it.startsWith(name + "="))
                .findFirst()
                .orElseThrow()
                .substring(name.length() + 1);
    }

    private static String why(String job, String namespace) {
        return api.get("/v1/job/" + job + "/why?namespace=" + namespace).toString();
    }

    private static List<JsonNode> logins() {
        return manage("GET", "acl/tokens", "")
                .valueStream()
                .filter(it -> it.has("AuthMethod"))
                .toList();
    }

    private static void awaitNoLogins() {
        eventually(() -> assertThat(logins()).isEmpty());
    }

    private static int status(String method, String path, String token, String body) {
        return consul.send(method, "/v1/" + path + "?token=" + token, body).status();
    }

    private static JsonNode manage(String method, String path, String body) {
        return consul.call(method, "/v1/" + path + "?token=" + MANAGEMENT, body);
    }

    private static String setup(String... arguments) throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(program("caravan"), "setup", "consul", "--yes"));
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment()
                .putAll(Map.of(
                        "CARAVAN_NO_BUILD", "1", "CONSUL_HTTP_ADDR", adapterUrl, "CONSUL_HTTP_TOKEN", MANAGEMENT));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    private static String program(String path) {
        return cluster.spec().installation().home().resolve(path).toString();
    }
}

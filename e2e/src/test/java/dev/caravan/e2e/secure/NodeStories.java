package dev.caravan.e2e.secure;

import static dev.caravan.e2e.lab.Lab.eventually;
import static dev.caravan.e2e.secure.SecureCluster.JOIN_TOKEN;
import static dev.caravan.e2e.secure.SecureCluster.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Http;
import dev.caravan.events.internal.NodeRegistration;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeResources;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These stories tell how nodes join, change their pool and are revoked. They run on {@link SecureClusterTest}'s cluster. */
abstract class NodeStories {
    private static final String JOB = """
            job "%s" {
              node_pool = "all"
              affinity {
                attribute = "${node.unique.name}"
                value     = "%s"
                weight    = 100
              }
              update { min_healthy_time = "100ms" }
              group "main" {
                service {
                  name = "${NOMAD_JOB_NAME}"
                  tags = ["${node.unique.name}"]
                }
                task "app" {
                  driver = "raw_exec"
                  identity { env = true }
                  config {
                    command = "/bin/sh"
                    args    = ["-c", "echo $$ $NOMAD_TOKEN ${node.pool}; exec sleep 3600"]
                  }
                }
              }
            }
            """;

    private final SecureCluster secure;
    private final User root;

    NodeStories(SecureCluster secure, User root) {
        this.secure = secure;
        this.root = root;
    }

    @ParameterizedTest
    @CsvSource({"2, true", "3, false"})
    void aRevokedNodeIsShutOutAndItsWorkMoves(int number, boolean agentRuns) throws Exception {
        String name = "node-" + number;
        String job = "on-" + name;
        JsonNode token = Json.read(caravan("node join-token create --pool edge --ttl 10m --json"), JsonNode.class);
        String joinToken = token.path("SecretID").asText();
        Part agent = secure.startAgent(number, joinToken);
        eventually(() -> assertThat(root.get("/v1/node/pool/edge/nodes").findValuesAsText("Name"))
                .contains(name));
        JsonNode allocation = running(job, name);
        String node = allocation.path("NodeID").asText();
        String[] said = output(allocation).split(" ", -1);
        ProcessHandle task = ProcessHandle.of(Long.parseLong(said[0])).orElseThrow();
        assertThat(said[2]).isEqualTo("edge");
        List<JsonNode> neighbour = entries("salaries");

        User own = root.with(
                root.call("PUT", "/v1/acl/node-token/" + node, "").path("Token").asText());
        String assignments = "/internal/v1/assignments?node=" + node;
        List<String> views = List.of(
                assignments,
                "/internal/v1/revisions?node=" + node,
                "/internal/v1/specs/"
                        + own.get(assignments).findValuesAsText("SpecHash").getFirst());
        assertThat(root.with(said[1]).status("/v1/services")).isEqualTo(200);
        User reader = root.holding("node-reader", "node { policy = \"read\" }");
        assertThat(reader.send("PUT", "/v1/node/" + node + "/revoke", "").status())
                .isEqualTo(403);
        if (!agentRuns) {
            secure.cluster.kill(agent);
        }

        assertThat(caravan("node revoke " + name))
                .contains("Revoked " + name, token.path("ID").asText());

        for (String view : views) {
            assertThat(own.status(view)).as(view).isEqualTo(410);
        }
        assertThat(own.send("PUT", "/internal/v1/identities", "{}").status()).isEqualTo(410);
        assertThat(root.send("PUT", "/v1/acl/node-token/" + node, "").status()).isEqualTo(410);
        assertThat(root.with(said[1]).status("/v1/services")).isEqualTo(403);
        assertThat(register(joinToken, machine("reborn", "edge")).body()).contains("retired when node " + name);
        awaitEntryOn(job, "node-1");
        assertThat(root.get("/v1/node/" + node).path("Status").asText()).isEqualTo("down");
        assertThat(root.get("/v1/audit?target=" + node).findValuesAsText("Path"))
                .contains("/v1/node/" + node + "/revoke");

        root.call("PUT", "/v1/node/" + node + "/purge", "");
        secure.startAgent(number, JOIN_TOKEN);
        eventually(() -> assertThat(Files.readString(secure.cluster.spec().log(agent)))
                .contains("job-api refuses this node", "was revoked at"));
        eventually(() -> assertThat(task.info().commandLine()).isEmpty());
        assertThat(root.status("/v1/node/" + node)).isEqualTo(404);
        assertThat(entries("salaries")).isNotEmpty().isEqualTo(neighbour);
        secure.cluster.kill(agent);
        root.call("DELETE", "/v1/job/" + job + "?purge=true", "");
    }

    @Test
    void aNodeGetsThePoolOfItsTokenAndOnlyAnOperatorMovesIt() throws Exception {
        Node node = machine("joiner", "lab");
        String path = "/v1/node/" + node.id();
        assertThat(register(JOIN_TOKEN, node).body()).contains("caravan.join-pools");
        assertThat(register(JOIN_TOKEN, machine("node-1", "default")).body()).contains("caravan.node.name");
        User operator = root.holding("node-writer", "node { policy = \"write\" }");
        assertThat(operator.send("PUT", "/v1/node/join-tokens", "").status()).isEqualTo(403);
        JsonNode brief = root.call("PUT", "/v1/node/join-tokens", Map.of("NodePool", "lab", "TTL", "1ns"));
        assertThat(register(brief.path("SecretID").asText(), node).body()).contains("expired");

        JsonNode token = root.call("PUT", "/v1/node/join-tokens", Map.of("NodePool", "lab"));
        String secret = token.path("SecretID").asText();
        assertThat(register(secret, node).status()).isEqualTo(200);
        assertThat(caravan("node join-token"))
                .contains(token.path("ID").asText(), "(expired)")
                .doesNotContain(secret);
        assertThat(root.get("/v1/audit?per_page=1000").toString())
                .contains(token.path("ID").asText())
                .doesNotContain(secret);
        caravan("node join-token delete " + token.path("ID").asText());
        assertThat(register(secret, machine("late", "lab")).status()).isEqualTo(403);

        assertThat(register(JOIN_TOKEN, node.withNodePool("default")).status()).isEqualTo(200);
        assertThat(root.get(path).path("NodePool").asText()).isEqualTo("lab");
        assertThat(operator.send("PUT", path + "/move", Map.of("NodePool", "db"))
                        .status())
                .isEqualTo(403);
        assertThat(caravan("node joiner --pool db")).containsPattern("Pool +db");

        assertThat(secure.caravan(ROOT, "node --json revoke joiner").output()).contains("after `node revoke`");
        operator.call("PUT", path + "/revoke", Map.of("KeepJoinToken", true));
        assertThat(root.get("/v1/node/pool/db/nodes").findValuesAsText("Revoked"))
                .containsExactly("true");
    }

    private JsonNode running(String job, String node) throws InterruptedException {
        root.call("PUT", "/v1/jobs", JOB.formatted(job, node));
        awaitEntryOn(job, node);
        return root.get("/v1/job/" + job + "/allocations").get(0);
    }

    private void awaitEntryOn(String job, String node) {
        eventually(() -> assertThat(entries(job))
                .map(it -> it.at("/ServiceTags/0").asText())
                .containsExactly(node));
    }

    private List<JsonNode> entries(String service) {
        return new Http(secure.cluster.url(Part.CONSUL)).list("/v1/catalog/service/" + service);
    }

    private String output(JsonNode allocation) throws InterruptedException {
        String path = "/v1/client/fs/logs/" + allocation.path("ID").asText() + "?task=app&type=stdout&plain=true";
        eventually(() -> assertThat(root.send("GET", path, "").body()).endsWith("\n"));
        return root.send("GET", path, "").body().strip();
    }

    /** It has no driver, so nothing is placed on it. */
    private static Node machine(String name, String pool) {
        var resources = new NodeResources(
                new NodeResources.Cpu(1, 1),
                new NodeResources.Memory(1),
                new NodeResources.Disk(1),
                List.of(),
                20000,
                32000);
        return Node.described(NodeId.random(new Random()))
                .name(name)
                .nodePool(pool)
                .datacenter("dc1")
                .address(IpAddress.of("127.0.0.1"))
                .nodeResources(resources)
                .build();
    }

    private Http.Reply register(String token, Node node) throws InterruptedException {
        return root.with(token)
                .send("PUT", "/internal/v1/nodes", new NodeRegistration(node, "secret", "process", 0, null));
    }

    private String caravan(String words) throws Exception {
        SecureCluster.Ran ran = secure.caravan(ROOT, words);
        assertThat(ran.status()).as("%s: %s", words, ran.output()).isZero();
        return ran.output();
    }
}

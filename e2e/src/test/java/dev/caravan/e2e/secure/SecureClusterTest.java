package dev.caravan.e2e.secure;

import static dev.caravan.e2e.lab.Lab.eventually;
import static dev.caravan.e2e.secure.SecureCluster.CLUSTER_TOKEN;
import static dev.caravan.e2e.secure.SecureCluster.JOIN_TOKEN;
import static dev.caravan.e2e.secure.SecureCluster.ROOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.cluster.CaravanInstallation;
import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Http;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.events.Topics;
import dev.caravan.events.status.AllocationStatus;
import dev.caravan.events.status.StatusReport;
import dev.caravan.events.trust.NodeToken;
import dev.caravan.events.trust.Seals;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** Two teams, {@code web} and {@code payroll}, share a cluster that has every lock on. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(300)
class SecureClusterTest {
    private static final String WEB_RULES = """
            namespace "web" {
              policy       = "write"
              capabilities = ["alloc-node-exec"]
              variables {
                path "*" { capabilities = ["read", "write"] }
              }
            }
            node { policy = "read" }
            """;

    private static final String JOB = """
            job "%s" {
              namespace = "%s"
              update { min_healthy_time = "100ms" }
              group "main" {
                service { name = "${NOMAD_JOB_NAME}" }
                task "app" {
                  driver = "raw_exec"
                  identity { env = true }
                  config {
                    command = "/bin/sh"
                    args    = ["-c", "echo identity $NOMAD_TOKEN; exec sleep 3600"]
                  }
                }
              }
            }
            """;

    private SecureCluster secure;
    private User root;
    private User web;
    private JsonNode salaries;

    @BeforeAll
    void start() throws Exception {
        SecureCluster.needs("openssl");
        secure = new SecureCluster();
        secure.start();
        root = new User(client(true), secure.url(Part.JOB_API), ROOT);
        root.call("PUT", "/v1/namespace", Map.of("Name", "web"));
        root.call("PUT", "/v1/namespace", Map.of("Name", "payroll"));
        web = root.holding("web", WEB_RULES);
        root.call("PUT", "/v1/var/nomad/jobs/salaries?namespace=payroll", Map.of("Items", Map.of("k", "hunter2")));
        salaries = running(root, "salaries", "payroll");
    }

    @AfterAll
    void stop() {
        if (secure != null) {
            secure.close();
        }
    }

    @Test
    void theStockCommandManagesTokensAndRunsWatchesAndStopsAJob() throws Exception {
        SecureCluster.needs("nomad");
        nomad(ROOT, "acl policy apply devs " + secure.write("devs.hcl", WEB_RULES));
        nomad(ROOT, "acl role create -name=devs -policy=devs");
        String token = nomad(ROOT, "acl token create -name=ada -role-name=devs -ttl=1h -t {{.SecretID}}")
                .strip();
        assertThat(nomad(token, "acl token self")).contains("ada", "devs");
        assertThat(nomad(ROOT, "acl token list")).contains("ada", "Bootstrap Token");
        nomad(
                ROOT,
                "acl token update -name=lovelace "
                        + root.with(token)
                                .get("/v1/acl/token/self")
                                .path("AccessorID")
                                .asText());
        assertThat(nomad(token, "acl policy info devs")).contains("alloc-node-exec");

        String file = secure.write("shop.hcl", JOB.formatted("shop", "web"));
        assertThat(secure.run(token, "nomad", "job", "plan", file).output())
                .contains("All tasks successfully allocated");
        assertThat(nomad(token, "job run " + file)).contains("Deployment completed successfully");
        assertThat(nomad(token, "ui -show-url -authenticate")).contains("ott=");
        assertThat(nomad(token, "job status -namespace=*")).contains("shop").doesNotContain("salaries");
        assertThat(nomad(token, "alloc logs -namespace=web -job shop")).startsWith("identity");
        assertThat(nomad(token, "alloc exec -i=false -namespace=web -job shop echo inside"))
                .contains("inside");
        assertThat(secure.run(token, "nomad", "job", "stop", "-namespace=payroll", "salaries")
                        .output())
                .contains("Permission denied");
        nomad(token, "job stop -namespace=web shop");
        eventually(() -> assertThat(
                        web.get("/v1/job/shop/allocations?namespace=web").findValuesAsText("ClientStatus"))
                .containsExactly("complete"));
    }

    @Test
    void aTokenForOneNamespaceSeesNothingOfAnother() throws Exception {
        running(web, "till", "web");
        String allocation = salaries.path("ID").asText();
        for (String list : List.of(
                "jobs",
                "allocations",
                "evaluations",
                "deployments",
                "namespaces",
                "vars",
                "ui/jobs",
                "ui/allocations",
                "ui/instances",
                "ui/events",
                "node/" + salaries.path("NodeID").asText() + "/allocations")) {
            assertThat(root.get("/v1/" + list + "?namespace=*").toString())
                    .as(list)
                    .contains("payroll");
            assertThat(web.get("/v1/" + list + "?namespace=*").toString())
                    .as(list)
                    .doesNotContain("payroll", "salaries");
        }
        assertThat(root.call("PUT", "/v1/search?namespace=*", "{}").toString()).contains("salaries", "payroll");
        assertThat(web.call("PUT", "/v1/search?namespace=*", "{}").toString())
                .contains("till")
                .doesNotContain("salaries", "payroll", allocation);
        assertThat(eventsUpTo(root, "till")).contains("payroll", "PlanCommitted");
        assertThat(eventsUpTo(web, "till")).doesNotContain("payroll", "PlanCommitted");

        for (String thing : List.of(
                "allocation/" + allocation,
                "evaluation/" + salaries.path("EvalID").asText(),
                "client/fs/ls/" + allocation,
                "client/allocation/" + allocation + "/stats",
                "namespace/payroll")) {
            assertThat(root.status("/v1/" + thing)).as(thing).isEqualTo(200);
            assertThat(web.status("/v1/" + thing + "?namespace=web")).as(thing).isEqualTo(403);
        }
        for (String thing :
                List.of("job/salaries", "job/salaries/history", "job/salaries/why", "var/nomad/jobs/salaries")) {
            assertThat(root.status("/v1/" + thing + "?namespace=payroll"))
                    .as(thing)
                    .isEqualTo(200);
            assertThat(web.status("/v1/" + thing + "?namespace=payroll"))
                    .as(thing)
                    .isEqualTo(403);
        }
        assertThat(catchThrowable(() -> exec(web, allocation))).hasStackTraceContaining("403");
        assertThat(web.send("PUT", "/v1/jobs", JOB.formatted("salaries", "payroll"))
                        .status())
                .isEqualTo(403);
        assertThat(web.send("PUT", "/v1/var/x?namespace=web", Map.of("Namespace", "payroll", "Items", Map.of("k", "v")))
                        .status())
                .isEqualTo(403);
        assertThat(web.with("").status("/v1/jobs?namespace=*")).isEqualTo(403);
    }

    @Test
    void aTasksIdentityOpensItsOwnVariablesAndWhatIsAttachedToItsJob() throws Exception {
        String path = "/v1/client/fs/logs/" + salaries.path("ID").asText() + "?task=app&type=stdout&plain=true";
        eventually(() -> assertThat(root.send("GET", path, "").body()).endsWith("\n"));
        User task = root.with(
                root.send("GET", path, "").body().replace("identity", "").strip());
        assertThat(task.get("/v1/var/nomad/jobs/salaries?namespace=payroll").toString())
                .contains("hunter2");
        assertThat(task.status("/v1/services?namespace=payroll")).isEqualTo(200);
        assertThat(task.status("/v1/var/nomad/jobs/other?namespace=payroll")).isEqualTo(403);
        assertThat(task.status("/v1/nodes")).isEqualTo(403);
        root.call(
                "PUT",
                "/v1/acl/policy/attached",
                Map.of(
                        "Rules",
                        "node { policy = \"read\" }",
                        "JobACL",
                        Map.of("Namespace", "payroll", "JobID", "salaries")));
        assertThat(task.status("/v1/nodes")).isEqualTo(200);
    }

    @Test
    void aRevertMountsNoVolumeThatARunCouldNot() throws Exception {
        var task = Map.of("Name", "t", "Driver", "raw_exec", "Config", Map.of("command", "true"));
        var volume = Map.of("v", Map.of("Name", "v", "Type", "host", "Source", "certs"));
        for (var volumes : List.of(volume, Map.of(), Map.of())) {
            var group = Map.of("Name", "g", "Count", 0, "Volumes", volumes, "Tasks", List.of(task));
            var job = Map.of(
                    "ID", "mounting", "Meta", Map.of("at", "" + System.nanoTime()), "TaskGroups", List.of(group));
            root.call("PUT", "/v1/jobs?namespace=web", Map.of("Job", job));
        }
        String revert = "/v1/job/mounting/revert?namespace=web";
        assertThat(catchThrowable(() -> web.call("PUT", revert, Map.of("JobVersion", 0))))
                .hasMessageContaining("mount-readwrite");
        web.call("PUT", revert, Map.of("JobVersion", 1));
        web.call("DELETE", "/v1/job/mounting?namespace=web&purge=true", "");
    }

    @Test
    void deletingATokenEndsItsStreamAndItsShell() throws Exception {
        User leaver = root.holding(
                "leaver",
                "namespace \"payroll\" { capabilities = [\"read-job\", \"alloc-exec\", \"alloc-node-exec\"] }");
        var events = leaver.stream("/v1/event/stream?namespace=payroll");
        WebSocket shell = exec(leaver, salaries.path("ID").asText());
        assertThat(shell.getSubprotocol()).isEqualTo("caravan");
        root.call(
                "DELETE",
                "/v1/acl/token/"
                        + leaver.get("/v1/acl/token/self").path("AccessorID").asText(),
                "");
        assertThat(leaver.status("/v1/acl/token/self")).isEqualTo(403);
        assertThat(catchThrowable(() -> events.body().forEach(_ -> {}))).isInstanceOf(UncheckedIOException.class);
        eventually(() -> assertThat(shell.isInputClosed()).isTrue());
    }

    @Test
    void aNodeReadsAndSpeaksOnlyForItself() throws Exception {
        JsonNode allocation = running(root, "target", "default");
        var node = new NodeId(allocation.path("NodeID").asText());
        User own = root.with(
                root.call("PUT", "/v1/acl/node-token/" + node, "").path("Token").asText());
        var stranger = NodeToken.issue(CLUSTER_TOKEN, new NodeId("00000000-0000-4000-8000-000000000002"));
        JsonNode assigned = own.get("/internal/v1/assignments?node=" + node);
        for (String view : List.of(
                "assignments?node=" + node,
                "revisions?node=" + node,
                "specs/" + assigned.findValuesAsText("SpecHash").getFirst())) {
            assertThat(own.status("/internal/v1/" + view)).as(view).isEqualTo(200);
            assertThat(root.with(stranger.text()).status("/internal/v1/" + view))
                    .as(view)
                    .isEqualTo(403);
            assertThat(root.with(JOIN_TOKEN).status("/internal/v1/" + view))
                    .as(view)
                    .isEqualTo(401);
        }
        for (String beyond :
                List.of("/internal/v1/assignments", "/internal/v1/revisions", "/internal/v1/cluster", "/v1/jobs")) {
            assertThat(own.status(beyond)).as(beyond).isEqualTo(403);
        }
        assertThat(new User(root.client(), secure.url(Part.NODE_AGENT), ROOT).status("/v1/client/stats"))
                .isEqualTo(403);

        // Were the first believed, its higher revision would shut the second out.
        var id = new AllocId(allocation.path("ID").asText());
        long session = assigned.findValue("Session").asLong();
        publish(
                Seals.of(stranger.text())
                        .seal(Topics.ALLOCATION_STATUS, stranger.node(), report(node, session, id, 2, "forged")),
                Seals.of(own.token()).seal(Topics.ALLOCATION_STATUS, node, report(node, session, id, 1, "genuine")));
        eventually(() -> assertThat(root.get("/v1/allocation/" + id)
                        .path("ClientDescription")
                        .asText())
                .isEqualTo("genuine"));
    }

    @Test
    void theApiTakesOnlyTlsWithACertificate() throws Exception {
        assertThat(root.with("").status("/v1/regions")).isEqualTo(200);
        assertThat(new User(client(false), root.base(), ROOT).status("/v1/regions"))
                .isZero();
        assertThat(new Http(secure.cluster.url(Part.JOB_API))
                        .send("GET", "/v1/regions", "")
                        .status())
                .isZero();
        assertThat(root.with("").send("PUT", "/v1/acl/bootstrap", "").body()).contains("already done");
    }

    @Test
    void theAuditTrailAndTheEventsOutliveJobApi() throws Exception {
        String rules = secure.write("audited.hcl", WEB_RULES);
        caravan(ROOT, "acl", "apply-policy", "audited", rules);
        String made = caravan(ROOT, "acl", "create-token", "grace", "--policy", "audited", "--ttl", "1h", "--json");
        User grace = root.with(Json.read(made, JsonNode.class).path("SecretID").asText());
        String job = JOB.formatted("ledger", "web").replace("group \"main\" {", "group \"main\" {\ncount = 0");
        long index = grace.call("PUT", "/v1/jobs", job).path("JobModifyIndex").asLong();
        grace.call("PUT", "/v1/var/pin?namespace=web", Map.of("Items", Map.of("k", "hunter2")));
        grace.send("DELETE", "/v1/job/salaries?namespace=payroll", "");
        JsonNode trail = root.get("/v1/audit?actor=grace");
        assertThat(trail.valueStream()
                        .map(it -> Stream.of("Method", "Namespace", "Target", "Status")
                                .map(name -> it.path(name).asText())
                                .collect(Collectors.joining(" "))))
                .containsExactly("DELETE payroll salaries 403", "PUT web pin 200", "PUT web ledger 200");
        assertThat(trail.path(2).path("Index").asLong()).isEqualTo(index);

        secure.cluster.kill(Part.JOB_API);
        secure.cluster.start(Part.JOB_API);
        eventually(() -> assertThat(root.get("/v1/audit?actor=grace")).isEqualTo(trail));
        assertThat(root.get("/v1/audit?per_page=1000").toString()).doesNotContain("hunter2", ROOT, grace.token());
        assertThat(caravan(ROOT, "audit", "ledger"))
                .contains("grace", "PUT /v1/jobs", "done")
                .hasLineCount(2);
        assertThat(grace.status("/v1/audit")).isEqualTo(403);
        try (Stream<String> lines = grace.stream("/v1/event/stream?namespace=web&topic=Job&index=" + index)
                .body()) {
            assertThat(lines.filter(line -> !line.equals("{}")).findFirst().orElseThrow())
                    .startsWith("{\"Index\":" + index + ",")
                    .contains("ledger");
        }
    }

    @Nested
    class Nodes extends NodeStories {
        Nodes() {
            super(secure, root);
        }
    }

    @Nested
    class Names extends NameStories {
        Names() {
            super(secure, root, web);
        }
    }

    private HttpClient client(boolean withCertificate) throws Exception {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(secure.tls(withCertificate).context())
                .build();
    }

    /** Its allocation, once that runs and is in Consul. */
    private JsonNode running(User user, String job, String namespace) throws InterruptedException {
        user.call("PUT", "/v1/jobs", JOB.formatted(job, namespace));
        String allocations = "/v1/job/" + job + "/allocations?namespace=" + namespace;
        eventually(() -> assertThat(user.get(allocations).findValuesAsText("ClientStatus"))
                .containsExactly("running"));
        eventually(() -> assertThat(new Http(secure.cluster.url(Part.CONSUL)).list("/v1/catalog/service/" + job))
                .isNotEmpty());
        return user.get(allocations).get(0);
    }

    private static String eventsUpTo(User user, String job) throws Exception {
        try (Stream<String> lines =
                user.stream("/v1/event/stream?namespace=*&index=1").body()) {
            return lines.takeWhile(line -> !line.contains("\"Key\":\"" + job + "\""))
                    .collect(Collectors.joining("\n"));
        }
    }

    /** As a browser opens one. */
    private static WebSocket exec(User user, String allocation) {
        URI address = URI.create(user.base().toString().replace("https", "wss") + "/v1/client/allocation/" + allocation
                + "/exec?task=app&command=%5B%22sleep%22%2C%223600%22%5D");
        return user.client()
                .newWebSocketBuilder()
                .connectTimeout(Lab.PATIENCE)
                .subprotocols("caravan", "token." + user.token())
                .buildAsync(address, new WebSocket.Listener() {})
                .join();
    }

    private static byte[] report(NodeId node, long session, AllocId id, long ahead, String description) {
        var status = new AllocationStatus(
                id, Long.MAX_VALUE / 2 + ahead, ClientStatus.RUNNING, description, Map.of(), null, true, Map.of());
        return Json.bytes(new StatusReport.FromAgent(node, session, List.of(status)));
    }

    private void publish(byte[]... records) throws Exception {
        try (var producer = new KafkaProducer<>(
                new HashMap<String, Object>(secure.kafkaClient()),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            for (byte[] record : records) {
                producer.send(new ProducerRecord<>(Topics.ALLOCATION_STATUS, record))
                        .get();
            }
        }
    }

    private String nomad(String token, String words) throws Exception {
        return secure.output(token, ("nomad " + words).split(" ", -1));
    }

    private String caravan(String token, String... words) throws Exception {
        String launcher =
                CaravanInstallation.current().home().resolve("caravan").toString();
        return secure.output(
                token, Stream.concat(Stream.of(launcher), Stream.of(words)).toArray(String[]::new));
    }
}

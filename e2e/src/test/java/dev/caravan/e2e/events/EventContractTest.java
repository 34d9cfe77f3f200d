package dev.caravan.e2e.events;

import static dev.caravan.e2e.lab.Lab.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.caravan.cli.cluster.CaravanInstallation;
import dev.caravan.e2e.lab.GuardedApi;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.Programs;
import dev.caravan.e2e.lab.SharedCluster;
import dev.caravan.e2e.lab.TestJob;
import dev.caravan.model.json.Digest;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What docs/events.md promises of {@code cluster-events}, held against the real topic. */
@ExtendWith(SharedCluster.class)
class EventContractTest {
    private static final Path DOCS = CaravanInstallation.current().home().resolve("docs");
    private static final String SECRET = "s3cr3t-of";

    /** It reads all that the topic holds, so also the events of the tests before it. */
    @Test
    void everyRecordMeetsItsSchemaAndHoldsNoSecret(Lab lab) throws Exception {
        var secrets = new ArrayList<>(List.of(SECRET));
        secrets.addAll(tokens(lab));
        TestJob job = secretive(lab, secrets);
        List<ConsumerRecord<String, String>> records = new ArrayList<>();
        try (var topic = new EventTopic(lab)) {
            eventually(() -> {
                records.addAll(topic.next());
                assertThat(events(records))
                        .anyMatch(it -> it.path("Key").asText().equals(job.id())
                                && it.path("Deleted").asBoolean());
            });
        }

        assertThat(events(records).stream().map(it -> it.path("Topic").asText()))
                .contains("Job", "Evaluation", "Allocation", "Deployment", "Plan");
        assertThat(records).allSatisfy(it -> assertThat(it.value()).doesNotContain(secrets));
        Schema schema = published("record.schema.json");
        Schema headers = published("headers.json");
        for (ConsumerRecord<String, String> record : records) {
            assertThat(schema.validate(json(record))).as(record::value).isEmpty();
            ObjectNode sent = Json.MAPPER.createObjectNode();
            record.headers().forEach(it -> sent.put(it.key(), new String(it.value(), StandardCharsets.UTF_8)));
            assertThat(headers.validate(sent)).as(sent::toString).isEmpty();
            assertThat(sent.path("ce_id").asText()).startsWith(json(record).path("Index") + ".");
        }

        JsonNode spoilt = records.stream()
                .map(EventContractTest::json)
                .filter(it -> it.findValue("ClientStatus") != null)
                .findFirst()
                .orElseThrow();
        ((ObjectNode) spoilt.findParent("ClientStatus")).put("ClientStatus", 7);
        assertThat(schema.validate(spoilt))
                .as("the schemas look inside a payload")
                .isNotEmpty();
    }

    @Test
    void kcatReadsTheTopicWithTheDocumentedCommand(Lab lab, @TempDir Path folder) throws Exception {
        Programs.required("kcat");
        String command = Files.readAllLines(DOCS.resolve("events.md")).stream()
                .filter(line -> line.startsWith("kcat "))
                .findFirst()
                .orElseThrow();
        TestJob job = lab.job("kcat");
        job.group().put("Count", 0);
        lab.api().call("PUT", "/v1/jobs", job.request());
        Path output = folder.resolve("output");
        Process kcat = new ProcessBuilder(
                        "/bin/sh", "-c", "exec " + command.replace("127.0.0.1:9092", EventTopic.broker(lab)))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            eventually(() -> assertThat(Files.readAllLines(output, StandardCharsets.ISO_8859_1))
                    .anyMatch(line -> line.contains("\"Type\":\"JobRegistered\",\"Key\":\"" + job.id() + "\"")));
        } finally {
            kcat.destroyForcibly().waitFor();
        }
    }

    /** Makes a token and a one-time token for it. Gives their secrets, and the hash that is stored of each. */
    private static List<String> tokens(Lab lab) throws IOException, InterruptedException {
        var guarded = GuardedApi.start(lab);
        String secret = guarded.post(
                        "acl/token", GuardedApi.MANAGEMENT, Map.of("Name", SECRET + "-token", "Type", "management"))
                .path("SecretID")
                .asText();
        String once = guarded.post("acl/token/onetime", secret, Map.of())
                .at("/OneTimeToken/OneTimeSecretID")
                .asText();
        return Stream.of(GuardedApi.MANAGEMENT, secret, once)
                .flatMap(it -> Stream.of(it, Digest.of(it.getBytes(StandardCharsets.UTF_8))))
                .toList();
    }

    /**
     * Runs a job that has a secret wherever one fits, sees that the task and Consul have those meant for them, and purges
     * it. The task's workload identity is added to {@code secrets}.
     */
    private static TestJob secretive(Lab lab, List<String> secrets) throws IOException {
        TestJob job = lab.job("secretive").withScriptCheck();
        job.say(SECRET + "-check-output");
        String variable = "nomad/jobs/" + job.id();
        lab.api()
                .call(
                        "PUT",
                        "/v1/var/" + variable,
                        Json.text(Map.of("Items", Map.of("password", SECRET + "-variable"))));
        job.json().putObject("Meta").put("key", SECRET + "-meta");
        job.task().withObject("/Env").put("PASSWORD", SECRET + "-env");
        job.task().withArray("/Config/args").add(SECRET + "-argument");
        job.task()
                .withObject("/Services/0")
                .putArray("Tags")
                .add(SECRET + "-tag")
                .add("${USED}");
        job.task()
                .withArray("/Services/0/Checks")
                .addObject()
                .put("Type", "http")
                .put("Path", "/${USED}")
                .put("OnUpdate", "ignore")
                .put("Interval", 1_000_000_000)
                .put("Timeout", 1_000_000_000);
        job.task()
                .putArray("Templates")
                .addObject()
                .put("DestPath", "local/rendered")
                .put(
                        "EmbeddedTmpl",
                        SECRET + "-template {{ with nomadVar \"" + variable + "\" }}{{ .password }}{{ end }}");
        job.task()
                .withArray("/Templates")
                .addObject()
                .put("DestPath", "secrets/env")
                .put("Envvars", true)
                .put("EmbeddedTmpl", "USED=" + SECRET + "-used");
        job.task().putObject("Identity").put("Env", true);
        lab.run(job);
        String rendered = "/v1/client/fs/cat/"
                + lab.allocations(job).getFirst().path("ID").asText() + "?path=app/local/rendered";
        assertThat(lab.api().send("GET", rendered, "").body()).isEqualTo(SECRET + "-template " + SECRET + "-variable");
        String environment = Files.readString(Path.of("/proc/" + job.starts().getFirst() + "/environ"));
        assertThat(environment).contains("PASSWORD=" + SECRET + "-env");
        secrets.add(Pattern.compile("NOMAD_TOKEN=([\\w.-]{100,})")
                .matcher(environment)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
        eventually(() -> assertThat(
                        lab.consul().get("/v1/health/checks/" + job.id()).toString())
                .contains(SECRET + "-check-output", SECRET + "-tag", "\"" + SECRET + "-used\""));
        eventually(() ->
                assertThat(lab.consul().get("/v1/agent/checks").toString()).contains("/" + SECRET + "-used"));
        eventually(() -> assertThat(lab.api()
                        .get("/v1/job/" + job.id() + "/deployment")
                        .path("Status")
                        .asText())
                .isEqualTo("successful"));
        theApiKeepsTheServiceVariable(lab, job);
        assertThat(lab.api().send("DELETE", "/v1/var/" + variable, "").status()).isEqualTo(204);
        lab.api().call("DELETE", "/v1/job/" + job.id() + "?purge=true", "");
        return job;
    }

    private static void theApiKeepsTheServiceVariable(Lab lab, TestJob job) {
        assertThat(lab.allocations(job).toString()).doesNotContain(SECRET);
        assertThat(lab.api().get("/v1/ui/instances?service=" + job.id()).toString())
                .contains("/${USED}")
                .doesNotContain("/" + SECRET);
        for (String list : List.of("/v1/allocations?filter=", "/v1/allocations?resources=true&filter=")) {
            UnaryOperator<String> found = filter -> lab.api()
                    .send("GET", list + URLEncoder.encode("TaskStates.app." + filter, StandardCharsets.UTF_8), "")
                    .body();
            assertThat(found.apply("State == \"running\"")).contains(job.id());
            assertThat(found.apply("ServiceVariables.USED == \"" + SECRET + "-used\""))
                    .doesNotContain(job.id());
        }
    }

    private static Schema published(String name) {
        Path folder = DOCS.resolve("events");
        return SchemaRegistry.withDefaultDialect(
                        SpecificationVersion.DRAFT_2020_12, registry -> registry.schemas(EventContractTest::read))
                .getSchema(SchemaLocation.of(folder.resolve(name).toUri().toString()));
    }

    private static String read(String location) {
        try {
            return Files.readString(Path.of(URI.create(location)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<JsonNode> events(List<ConsumerRecord<String, String>> records) {
        return records.stream()
                .flatMap(it -> json(it).path("Events").valueStream())
                .toList();
    }

    private static JsonNode json(ConsumerRecord<String, String> record) {
        return Json.read(record.value(), JsonNode.class);
    }
}

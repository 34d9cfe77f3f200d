package dev.caravan.e2e.formats;

import static dev.caravan.e2e.lab.Lab.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.OwnCluster;
import dev.caravan.jobspec.Specs;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** This checkout opens the database and the agent's folder that each release wrote, and finds all as it was left. */
class ReleasedDataTest {
    private static final String EACH_RELEASE = "dev.caravan.e2e.formats.ReleasedData#all";

    private static final List<String> KINDS_OF_FORMAT_1 = List.of(
            "namespace",
            "job",
            "version",
            "scaling",
            "launch",
            "evaluation",
            "deployment",
            "allocation",
            "node",
            "node-access",
            "node-meta",
            "lease",
            "variable",
            "signing-key",
            "node-pool",
            "scheduler-config",
            "acl-policy",
            "acl-role",
            "acl-token",
            "one-time-token",
            "acl-bootstrap");

    /** Format 1 filed the notes under the names of Java classes. */
    private static final Map<String, String> NOTES_OF_FORMAT_1 = Map.of(
            "dev.caravan.agent.alloc.Inheritance$Received.json", "disk-received.json",
            "dev.caravan.agent.artifacts.Artifacts$Fetched.json", "artifacts-fetched.json",
            "dev.caravan.agent.identity.Handover$Owed.json", "token-changes-owed.json",
            "dev.caravan.agent.identity.IdentityHook$Held.json", "workload-identities.json",
            "dev.caravan.agent.templates.Books.json", "rendered-files.json",
            "dev.caravan.agent.vault.Session$Login.json", "vault-token.json",
            "dev.caravan.agent.vault.SharedReads$Issued.json", "vault-secrets.json");

    private static final String CLUSTER_TOKEN = "throwaway-cluster-token";
    private static final String JOIN_TOKEN = "throwaway-join-token";

    /** The data grows old, and must not be collected for that. */
    private static final String CENTURY = "36500d";

    private final List<String> askedOutside = new CopyOnWriteArrayList<>();

    /** This server stands where Vault and the artifacts were, and refuses every request. */
    private HttpServer outside;

    @BeforeEach
    void startOutsideServer() throws IOException {
        outside = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", exchange -> {
            askedOutside.add(exchange.getRequestURI().getPath());
            exchange.sendResponseHeaders(503, -1);
            exchange.close();
        });
        outside.start();
    }

    @AfterEach
    void stopOutsideServer() {
        outside.stop(0);
    }

    @ParameterizedTest
    @MethodSource(EACH_RELEASE)
    void theDataHasOneOfEverything(ReleasedData data) throws IOException {
        assertThat(data.inDump("INSERT INTO public.record VALUES \\('([^']+)'")).containsAll(KINDS_OF_FORMAT_1);
        assertThat(data.inDump("INSERT INTO public.(\\w+) "))
                .containsAll(data.inDump("CREATE TABLE public.(\\w+) "))
                .contains("history", "blob", "outbox", "audit");
        assertThat(notes(data.agentFolder()).stream().map(it -> it.getFileName().toString()))
                .containsAll(NOTES_OF_FORMAT_1.values());
        assertThat(data.answer("job/observatory?namespace=science").path("TaskGroups"))
                .isNotEmpty();
    }

    /** A changed digest would make a new version of an unchanged job, also of one that is now refused at submission. */
    @ParameterizedTest
    @MethodSource(EACH_RELEASE)
    void everyStoredSpecificationKeepsItsHash(ReleasedData data) throws IOException {
        var ids = new ArrayList<String>();
        for (String row : data.inDump("INSERT INTO public.blob VALUES \\('(\\w+', '\\{\"ID\".*\\})', '")) {
            String[] hashAndJson = row.split("', '", 2);
            // The dump doubles quotes and backslashes, and writes other bytes in octal.
            byte[] json = hashAndJson[1].replace("''", "'").translateEscapes().getBytes(StandardCharsets.ISO_8859_1);
            Job job = Json.read(json, Job.class);
            assertThat(Specs.hash(job).value()).as(job.id()).isEqualTo(hashAndJson[0]);
            ids.add(job.id());
        }
        assertThat(ids).contains("observatory");
    }

    @ParameterizedTest
    @MethodSource(EACH_RELEASE)
    void thisCheckoutTakesOverWhereTheReleaseStopped(ReleasedData data) throws Exception {
        try (var own = new OwnCluster(data.toString())) {
            LocalCluster cluster = own.cluster();
            var api = new TokenClient(cluster.url(Part.JOB_API), data.token("ManagementToken"));
            Path agentFolder = cluster.spec().data(Part.NODE_AGENT);
            configure(cluster);
            cluster.start(Part.POSTGRES);
            data.restoreDatabase(cluster);
            cluster.start(Part.KAFKA, Part.CONSUL, Part.JOB_API);

            assertAnswersAsTheReleaseDid(data, api);
            assertEventsReplay(data, api);
            assertClientTokenWorks(new TokenClient(api.api(), data.token("ReaderToken")));

            data.restoreAgentFolder(agentFolder);
            // consul-sync is left out, since it would call the Consul agents that the nodes had then.
            cluster.start(Part.SCHEDULER, Part.NODE_AGENT);

            assertTaskGetsWhatItHad(data, api, agentFolder);
            assertResubmissionsChangeNothing(data, api);
            assertNoWorkRanAgain(data, api, agentFolder);
            assertFolderIsWhole(data, api, agentFolder);
            cluster.requireAlive();
        }
    }

    /** The answers include variables in clear, history, the audit trail and the job that has every block. */
    private static void assertAnswersAsTheReleaseDid(ReleasedData data, TokenClient api) throws Exception {
        eventually(() -> api.get("jobs"));
        var differences = new ArrayList<String>();
        for (JsonNode saved : data.answers()) {
            String path = saved.path("Path").asText();
            compare(path + " ", saved.path("Answer"), api.get(path), differences);
        }
        assertThat(differences).isEmpty();
        assertThat(api.get("var/nomad/jobs/keeper").at("/Items/greeting").asText())
                .isEqualTo("grüß dich");
    }

    private static void assertEventsReplay(ReleasedData data, TokenClient api) throws Exception {
        List<JsonNode> saved = data.events();
        List<JsonNode> replayed = api.stream("event/stream?index=1&namespace=*", saved.size());
        var differences = new ArrayList<String>();
        compare("events ", Json.MAPPER.valueToTree(saved), Json.MAPPER.valueToTree(replayed), differences);
        assertThat(saved).isNotEmpty();
        assertThat(differences).isEmpty();
    }

    private static void assertClientTokenWorks(TokenClient reader) throws Exception {
        assertThat(reader.get("var/shared/note").at("/Items/text").asText()).isEqualTo("for readers");
        assertThat(reader.send("GET", "var/nomad/jobs/keeper", "").statusCode()).isEqualTo(403);
    }

    /** The folder is as after a reboot, so the task starts again. Its secrets and its random value can come only from notes. */
    private void assertTaskGetsWhatItHad(ReleasedData data, TokenClient api, Path agentFolder) throws Exception {
        String given = "alloc/" + running(data, "keeper") + "/alloc/data/given";
        String before = Files.readString(data.agentFolder().resolve(given));

        eventually(
                () -> assertThat(Files.readString(agentFolder.resolve(given))).isEqualTo(before + before));

        assertThat(askedOutside).noneMatch(path -> path.matches(".*(artifact|login|secret/db).*"));
        var task = new TokenClient(
                api.api(), before.substring(before.lastIndexOf(' ')).strip());
        assertThat(task.get("var/nomad/jobs/keeper").at("/Items/colour").asText())
                .isEqualTo("green");
    }

    private static void assertResubmissionsChangeNothing(ReleasedData data, TokenClient api) throws Exception {
        List<JsonNode> submissions = data.answers().stream()
                .filter(it -> it.path("Path").asText().contains("/submission?"))
                .map(it -> it.path("Answer"))
                .toList();
        assertThat(submissions).isNotEmpty();
        for (JsonNode submission : submissions) {
            String path = "job/%s?namespace=%s"
                    .formatted(
                            submission.path("JobID").asText(),
                            submission.path("Namespace").asText());
            JsonNode job = api.put("jobs/parse", Map.of("JobHCL", submission.path("Source"), "Canonicalize", true));

            if (job.hasNonNull("Multiregion")) {
                // The release accepted what is now refused, so its job stays as it is and says what it lacks.
                assertThatThrownBy(() -> api.put(path, Map.of("Job", job)))
                        .hasMessageContaining("schedule is not supported");
                assertThat(api.get(path).path("Version")).as(path).isEqualTo(submission.path("Version"));
                assertThat(api.get(path.replace("?", "/why?")).toString())
                        .contains("runs without its schedule", "runs without its device nvidia/gpu");
                continue;
            }

            String evaluation = api.put(path, Map.of("Job", job)).path("EvalID").asText();

            assertThat(api.get(path).path("Version")).as(path).isEqualTo(submission.path("Version"));
            if (!evaluation.isEmpty()) {
                eventually(() -> assertThat(api.get("evaluation/" + evaluation)
                                .path("Status")
                                .asText())
                        .isNotEqualTo("pending"));
            }
        }
    }

    private static void assertNoWorkRanAgain(ReleasedData data, TokenClient api, Path agentFolder) throws Exception {
        String unreported = running(data, "unreported");
        eventually(() -> assertThat(
                        api.get("allocation/" + unreported).path("ClientStatus").asText())
                .isEqualTo("complete"));

        JsonNode before = data.answer("allocations?namespace=*");
        assertThat(desiredStatuses(api.get("allocations?namespace=*")))
                .containsExactlyInAnyOrderElementsOf(desiredStatuses(before));
        List<Path> starts = before.valueStream()
                .filter(it -> it.path("JobType").asText().equals("batch"))
                .map(it -> agentFolder.resolve("alloc/" + it.path("ID").asText() + "/alloc/data/starts"))
                .toList();
        assertThat(starts)
                .hasSizeGreaterThan(1)
                .allSatisfy(file -> assertThat(file).hasContent("started"));
    }

    private static void assertFolderIsWhole(ReleasedData data, TokenClient api, Path agentFolder) throws Exception {
        assertThat(api.get("nodes").findValuesAsText("ID"))
                .containsExactlyInAnyOrderElementsOf(data.answer("nodes").findValuesAsText("ID"));
        assertThat(agentFolder.resolve("set-aside")).isEmptyDirectory();
        eventually(() -> assertThat(files(agentFolder, ""))
                .noneMatch(file -> file.toString().endsWith(".damaged")));
        // The renewer's notes may be in the middle of being replaced.
        eventually(() ->
                assertThat(files(agentFolder, "notes")).containsExactlyInAnyOrderElementsOf(notes(data.agentFolder())));
        assertThat(files(agentFolder, "records")).containsAll(files(data.agentFolder(), "records"));
        for (Path note : notes(data.agentFolder())) {
            assertThat(Json.MAPPER.readTree(agentFolder.resolve(note).toFile()).isObject())
                    .as("%s", note)
                    .isTrue();
        }
    }

    private void configure(LocalCluster cluster) throws IOException {
        cluster.configure(
                Part.JOB_API,
                Map.of(
                        "caravan.acl.enabled", "true",
                        "caravan.token", CLUSTER_TOKEN,
                        "caravan.join-token", JOIN_TOKEN,
                        "caravan.event-retention", CENTURY,
                        "caravan.audit.retention", CENTURY,
                        "caravan.gc.work-age", CENTURY,
                        "caravan.gc.job-age", CENTURY,
                        "caravan.gc.node-age", CENTURY,
                        "caravan.gc.retention", CENTURY));
        cluster.configure(
                Part.SCHEDULER, Map.of("caravan.token", CLUSTER_TOKEN, "caravan.scheduler.heartbeat-grace", "24h"));
        String address = "127.0.0.1:" + outside.getAddress().getPort();
        cluster.configure(
                Part.NODE_AGENT,
                Map.of(
                        "caravan.token",
                        JOIN_TOKEN,
                        "caravan.vault.address",
                        "http://" + address,
                        "caravan.node.meta.artifacts",
                        address,
                        "caravan.node.cpu-total-mhz",
                        "10000",
                        "caravan.node.memory-total-mb",
                        "8192",
                        "caravan.node.min-free-disk-percent",
                        "0",
                        "caravan.node.docker.endpoint",
                        "unix://" + cluster.spec().folder().resolve("no-docker.sock")));
    }

    /** Finds each place where {@code now} lacks or contradicts {@code before}. It may have further members. */
    private static void compare(String place, JsonNode before, JsonNode now, List<String> differences) {
        if (before.isObject() && now.isObject()) {
            before.forEachEntry((name, value) -> compare(place + "/" + name, value, now.path(name), differences));
        } else if (before.isArray() && now.isArray() && before.size() == now.size()) {
            for (int i = 0; i < before.size(); i++) {
                compare(place + "/" + i, before.path(i), now.path(i), differences);
            }
        } else if (!before.equals(now)) {
            differences.add("%s was %.300s, and is %.300s".formatted(place, before, now));
        }
    }

    private static String running(ReleasedData data, String job) throws IOException {
        return data.answer("allocations?namespace=*")
                .valueStream()
                .filter(it -> it.path("JobID").asText().equals(job)
                        && it.path("ClientStatus").asText().equals("running"))
                .findFirst()
                .orElseThrow()
                .path("ID")
                .asText();
    }

    private static List<String> desiredStatuses(JsonNode allocations) {
        return allocations
                .valueStream()
                .map(it -> it.path("Name").asText() + " " + it.path("ID").asText() + " "
                        + it.path("DesiredStatus").asText())
                .toList();
    }

    /** Returns the notes of a release's folder, by the names that they must have now. */
    private static List<Path> notes(Path agentFolder) throws IOException {
        return files(agentFolder, "notes").stream()
                .map(note -> {
                    String name = note.getFileName().toString();
                    return note.resolveSibling(NOTES_OF_FORMAT_1.getOrDefault(name, name));
                })
                .toList();
    }

    private static List<Path> files(Path agentFolder, String below) throws IOException {
        try (Stream<Path> paths = Files.walk(agentFolder.resolve(below))) {
            return paths.filter(Files::isRegularFile)
                    .map(agentFolder::relativize)
                    .toList();
        }
    }
}

package dev.caravan.e2e.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.cli.cluster.Role;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** One test's view of the shared cluster: what it acts with, what it observes, and the jobs that it made. */
public final class Lab {
    /** For anything to converge. It is long because the machine may be busy, and costs nothing when tests pass. */
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Whether a test that lacks something must fail, instead of being skipped. */
    public static final boolean MUST_RUN_ALL = "1".equals(System.getenv("CARAVAN_TEST_ALL"));

    private static final AtomicInteger JOBS = new AtomicInteger();

    private final LocalCluster cluster;
    private final List<TestJob> jobs = new CopyOnWriteArrayList<>();

    public Lab(LocalCluster cluster) {
        this.cluster = cluster;
    }

    public static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread()
                .untilAsserted(assertion);
    }

    public static void throughout(Duration period, Runnable assertion) throws InterruptedException {
        long start = System.nanoTime();
        do {
            assertion.run();
            Thread.sleep(100);
        } while (System.nanoTime() - start < period.toNanos());
        assertion.run();
    }

    public LocalCluster cluster() {
        return cluster;
    }

    public Http api() {
        return new Http(cluster.url(Part.JOB_API));
    }

    public Http consul() {
        return new Http(cluster.url(Part.CONSUL));
    }

    /** A job not yet submitted. It is purged after the test. */
    public TestJob job(String name) {
        String id = name + "-" + JOBS.incrementAndGet();
        try {
            var job = new TestJob(
                    id, Files.createDirectories(cluster.spec().folder().resolve("notes/" + id)));
            jobs.add(job);
            return job;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Http.Reply trySubmit(TestJob job) {
        return api().send("PUT", "/v1/jobs", job.request());
    }

    /** Submits a job, again if need be, and waits until it runs. */
    public TestJob run(TestJob job) {
        eventually(() -> api().call("PUT", "/v1/jobs", job.request()));
        eventually(() -> assertRunsOnce(job));
        return job;
    }

    /** Returns once every service has dealt with all that was in the topics: a new job has passed through them. */
    public void awaitCaughtUp() {
        run(job("marker"));
    }

    public void stop(TestJob job) {
        api().call("DELETE", "/v1/job/" + job.id(), "");
    }

    public List<JsonNode> allocations(TestJob job) {
        return api().list("/v1/job/" + job.id() + "/allocations");
    }

    /** Its entries in Consul's catalog. */
    public List<JsonNode> entries(TestJob job) {
        return consul().list("/v1/catalog/service/" + job.id());
    }

    /** Changes if an entry was removed and put back, however briefly. */
    public List<Long> entryIndexes(String service) {
        return consul().list("/v1/catalog/service/" + service).stream()
                .map(entry -> entry.path("CreateIndex").asLong())
                .toList();
    }

    /** The machine, the API and Consul agree that the task runs, and it has never been started before. */
    public void assertRunsOnce(TestJob job) {
        assertThat(job.starts()).as("starts of %s", job).hasSize(1);
        assertThat(job.processes()).as("processes of %s", job).isOne();
        assertThat(statuses(job)).as("allocations of %s", job).containsExactly("run running");
        assertThat(entries(job)).as("Consul entries of %s", job).hasSize(1);
    }

    /** Likewise that it ran once and has ended. */
    public void assertStopped(TestJob job) {
        assertThat(job.starts()).as("starts of %s", job).hasSize(1);
        assertThat(job.processes()).as("processes of %s", job).isZero();
        assertThat(statuses(job)).as("allocations of %s", job).containsExactly("stop complete");
        assertThat(entries(job)).as("Consul entries of %s", job).isEmpty();
    }

    /** Starts a further agent, alone in datacenter {@code dcN}, so that only the jobs that ask for it land there. */
    public Part startAgent(int number, Map<String, String> settings) throws IOException, InterruptedException {
        var agent = new Part(Role.NODE_AGENT, number);
        var all = new HashMap<>(settings);
        all.putAll(agentSettings(cluster));
        all.put("caravan.node.datacenter", "dc" + number);
        cluster.configure(agent, all);
        cluster.start(agent);
        setEligibility("Datacenter==dc" + number, "eligible");
        return agent;
    }

    /** These tests run no container, so they leave the machine's engine alone. */
    public static Map<String, String> agentSettings(LocalCluster cluster) {
        return Map.of(
                "caravan.node.docker.endpoint",
                "unix://" + cluster.spec().folder().resolve("no-docker.sock"),
                "caravan.node.cpu-total-mhz",
                "10000");
    }

    /** Leaves the cluster as the next test expects it: one of each part, and no job. */
    void restore() throws IOException, InterruptedException {
        cluster.start(Part.ALL, _ -> {});
        for (TestJob job : jobs) {
            eventually(() -> assertThat(api().send("DELETE", "/v1/job/" + job.id() + "?purge=true", "")
                            .status())
                    .isIn(200, 404));
        }
        try {
            eventually(() -> assertThat(jobs).allSatisfy(job -> {
                assertThat(job.processes()).as("processes of purged %s", job).isZero();
                assertThat(entries(job)).as("Consul entries of purged %s", job).isEmpty();
            }));
        } finally {
            cluster.kill(cluster.started().stream()
                    .filter(part -> !Part.ALL.contains(part))
                    .toArray(Part[]::new));
        }
        // A killed agent's node stays ready for some 20 s, and would be given the next test's allocations.
        setEligibility("Name!=%22node-1%22", "ineligible");
    }

    private void setEligibility(String filter, String eligibility) {
        eventually(() -> api().list("/v1/nodes?filter=" + filter)
                .forEach(node -> api().call(
                                "PUT",
                                "/v1/node/" + node.path("ID").asText() + "/eligibility",
                                "{\"Eligibility\": \"" + eligibility + "\"}")));
    }

    private List<String> statuses(TestJob job) {
        return allocations(job).stream()
                .map(allocation -> allocation.path("DesiredStatus").asText() + " "
                        + allocation.path("ClientStatus").asText())
                .toList();
    }
}

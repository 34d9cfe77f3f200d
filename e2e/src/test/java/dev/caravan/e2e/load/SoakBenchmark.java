package dev.caravan.e2e.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Http;
import dev.caravan.e2e.lab.OwnCluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/**
 * Starts, updates and stops real tasks for {@code -Dminutes}, and fails if anything keeps growing. Finished work is kept
 * for a minute and not for hours, so that the run sees its steady state. It runs only when it is named.
 */
class SoakBenchmark {
    private static final Duration LENGTH = Duration.ofMinutes(Integer.getInteger("minutes", 30));
    private static final int SAMPLES = 15;
    private static final int SERVICES_AT_ONCE = 20;
    private static final Duration PAUSE = Duration.ofMillis(400);
    private static final List<Part> SERVICES = List.of(Part.JOB_API, Part.SCHEDULER, Part.CONSUL_SYNC, Part.NODE_AGENT);
    private static final String JOB = """
            {"Job": {"ID": "%1$s", "Type": "%2$s", "TaskGroups": [{"Name": "main", "EphemeralDisk": {"SizeMB": 10},
              "Networks": [{"DynamicPorts": [{"Label": "http"}]}], %3$s
              "Tasks": [{"Name": "app", "Driver": "raw_exec", "Config": {"command": "/bin/sleep", "args": ["%4$d"]},
                "Templates": [{"DestPath": "local/name", "EmbeddedTmpl": "{{ env \\"NOMAD_ALLOC_NAME\\" }}"}],
                "Resources": {"CPU": 10, "MemoryMB": 16}, "LogConfig": {"MaxFiles": 1, "MaxFileSizeMB": 1},
                "Services": [{"Name": "%1$s", "PortLabel": "http"}]}]}]}}""";

    private final Map<String, List<Long>> series = new LinkedHashMap<>();
    private final Random random = new Random(1);
    private Http api;

    @Test
    void nothingGrows() throws Exception {
        try (var own = new OwnCluster("soak")) {
            LocalCluster cluster = own.cluster();
            api = new Http(cluster.url(Part.JOB_API));
            cluster.configure(
                    Part.JOB_API,
                    Map.of(
                            "caravan.gc.interval", "10s",
                            "caravan.gc.work-age", "1m",
                            "caravan.gc.job-age", "1m",
                            "caravan.gc.retention", "1m",
                            "caravan.event-retention", "1m"));
            cluster.configure(
                    Part.NODE_AGENT,
                    Map.of("caravan.node.docker.endpoint", "unix:///no-docker", "caravan.node.cpu-total-mhz", "10000"));
            cluster.start(Part.ALL, _ -> {});
            Instant start = Instant.now();
            var churn = CompletableFuture.supplyAsync(() -> churnUntil(start.plus(LENGTH)), Thread::startVirtualThread);
            for (int i = 1; i <= SAMPLES && !churn.isCompletedExceptionally(); i++) {
                Instant due = start.plus(LENGTH.multipliedBy(i).dividedBy(SAMPLES));
                Thread.sleep(Math.max(0, Duration.between(Instant.now(), due).toMillis()));
                sample(cluster);
            }
            System.out.println(churn.get() + " changes");
        }
        series.forEach((name, values) -> System.out.printf("%-32s %s%n", name, values));
        assertThat(series.get("running allocations")).allMatch(running -> running > SERVICES_AT_ONCE / 2);
        // The first third warms up. The few added allow for the noise in a small figure.
        assertSoftly(all -> series.forEach(
                (name, values) -> all.assertThat(mean(values, 2)).as(name).isLessThan(1.1 * mean(values, 1) + 3)));
    }

    /** Each turn runs a batch job, starts a service, updates one and stops the oldest. All names are new. */
    private int churnUntil(Instant end) {
        int changes = 0;
        for (int turn = 0; Instant.now().isBefore(end); turn++) {
            int updated = turn - random.nextInt(Math.min(turn + 1, SERVICES_AT_ONCE));
            change("PUT", "/v1/jobs", JOB.formatted("batch-" + turn, "batch", "", 1));
            change("PUT", "/v1/jobs", service(turn, 0));
            change("PUT", "/v1/jobs", service(updated, turn + 1));
            changes += 3;
            if (turn >= SERVICES_AT_ONCE) {
                change("DELETE", "/v1/job/service-" + (turn - SERVICES_AT_ONCE) + "?purge=" + (turn % 2 == 0), "");
                changes++;
            }
            api.get("/v1/allocations");
        }
        return changes;
    }

    private static String service(int number, int version) {
        return JOB.formatted(
                "service-" + number, "service", "\"Update\": {\"MinHealthyTime\": 100000000},", 3600 + version);
    }

    private void change(String method, String path, String body) {
        api.call(method, path, body);
        try {
            Thread.sleep(PAUSE);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The live heap is not asked for: that collects it, which would hide a heap that grows with garbage. */
    private void sample(LocalCluster cluster) throws IOException {
        for (Part part : SERVICES) {
            var footprint = Footprint.of(cluster, part);
            note(part + " resident MB", footprint.residentMb());
            note(part + " threads", footprint.threads());
            note(part + " open files", footprint.openFiles());
        }
        for (String table : List.of("jobs", "evaluations", "deployments", "allocations")) {
            note(table, api.list("/v1/" + table).size());
        }
        note(
                "running allocations",
                api.list("/v1/allocations?filter=ClientStatus==running").size());
        note(
                "services in Consul",
                new Http(cluster.url(Part.CONSUL)).get("/v1/agent/services").size());
        note("files of the agent", count(cluster.spec().data(Part.NODE_AGENT).toFile()));
    }

    /** Folders come and go meanwhile, which a walk of paths would not forgive. */
    private static long count(File file) {
        File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        return children == null
                ? 1
                : Arrays.stream(children).mapToLong(SoakBenchmark::count).sum() + 1;
    }

    private void note(String name, long value) {
        series.computeIfAbsent(name, _ -> new ArrayList<>()).add(value);
    }

    private static double mean(List<Long> values, int third) {
        return values.subList(third * SAMPLES / 3, (third + 1) * SAMPLES / 3).stream()
                .mapToLong(Long::longValue)
                .average()
                .orElseThrow();
    }
}

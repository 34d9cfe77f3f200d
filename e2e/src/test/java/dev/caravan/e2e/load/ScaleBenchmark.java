package dev.caravan.e2e.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.cli.cluster.Role;
import dev.caravan.e2e.lab.Http;
import dev.caravan.e2e.lab.OwnCluster;
import dev.caravan.simulated.SimulatedNodes;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * {@code -Dnodes} simulated nodes that send heartbeats and reports, with ten allocations for each. It runs only when it
 * is named.
 */
class ScaleBenchmark {
    private static final int NODES = Integer.getInteger("nodes", 10_000);
    private static final int EACH_JOB = 100;
    private static final int WARM_JOBS = 20;
    private static final int JOBS_AT_ONCE = 8;
    private static final Duration WRITE_PAUSE = Duration.ofMillis(20);
    private static final Duration LIMIT = Duration.ofMinutes(10);
    private static final String JOB = """
            {"Job": {"ID": "%s", "Datacenters": ["sim0", "sim1", "sim2"], "TaskGroups": [{"Name": "main", "Count": %d,
              "Update": {"MaxParallel": 0}, "Networks": [{"DynamicPorts": [{"Label": "http"}, {"Label": "admin"}]}],
              "Tasks": [{"Name": "app", "Driver": "raw_exec", "Config": {"command": "true"},
                "Resources": {"CPU": 2400, "MemoryMB": 512}}]}]}}""";

    private Http api;
    private int writes;

    @Test
    void measure() throws Exception {
        try (var own = new OwnCluster("scale")) {
            LocalCluster cluster = own.cluster();
            api = new Http(cluster.url(Part.JOB_API));
            cluster.start(Part.POSTGRES, Part.KAFKA, Part.JOB_API, Part.SCHEDULER, Part.CONSUL_SYNC);
            try (var agents = new SimulatedAgents(cluster)) {
                SimulatedNodes.register(api.base(), NODES);
                fill(agents);
                long until = System.nanoTime() + Duration.ofSeconds(30).toNanos();
                System.out.println("writes at rest: " + writeUntil(() -> System.nanoTime() > until));
                printMemory(cluster, Part.SCHEDULER, Part.JOB_API, Part.CONSUL_SYNC);
                restart(cluster);
                takeOver(cluster);
                assertThat(api.list("/v1/nodes?filter=Status!=ready")).isEmpty();
            }
        }
    }

    private void fill(SimulatedAgents agents) throws Exception {
        place("warm", WARM_JOBS);
        await(() -> agents.running() >= WARM_JOBS * EACH_JOB);
        int jobs = NODES * 10 / EACH_JOB;
        var filled = new CompletableFuture<Boolean>();
        var during = CompletableFuture.supplyAsync(() -> writeUntil(filled::isDone), Thread::startVirtualThread);
        long start = System.nanoTime();
        place("load", jobs);
        double placed = secondsSince(start);
        await(() -> agents.running() >= (WARM_JOBS + jobs) * EACH_JOB);
        double running = secondsSince(start);
        filled.complete(true);
        System.out.printf(
                "%d allocations on %d nodes: placed at %.0f/s, running at %.0f/s%nwrites meanwhile: %s%n",
                jobs * EACH_JOB, NODES, jobs * EACH_JOB / placed, jobs * EACH_JOB / running, during.get());
    }

    private void restart(LocalCluster cluster) throws IOException, InterruptedException {
        cluster.kill(Part.SCHEDULER);
        long start = System.nanoTime();
        cluster.start(Part.SCHEDULER);
        placeOne("after-restart", 1);
        System.out.printf("a restarted scheduler placed a job after %.1f s%n", secondsSince(start));
        printMemory(cluster, Part.SCHEDULER);
    }

    private void takeOver(LocalCluster cluster) throws IOException, InterruptedException {
        var standby = new Part(Role.SCHEDULER, 2);
        cluster.start(standby);
        var health = new Http(cluster.url(standby));
        await(() -> health.send("GET", "/q/health/ready", "").status() == 200);
        long start = System.nanoTime();
        cluster.kill(Part.SCHEDULER);
        placeOne("after-takeover", 1);
        System.out.printf("a standby placed a job %.1f s after the active one was killed%n", secondsSince(start));
    }

    private void place(String prefix, int jobs) throws Exception {
        try (ExecutorService users = Executors.newFixedThreadPool(JOBS_AT_ONCE)) {
            for (Future<?> each : IntStream.range(0, jobs)
                    .mapToObj(number -> users.submit(() -> placeOne(prefix + "-" + number, EACH_JOB)))
                    .toList()) {
                each.get();
            }
        }
    }

    private void placeOne(String id, int count) {
        long index = api.call("PUT", "/v1/jobs", JOB.formatted(id, count))
                .path("JobModifyIndex")
                .asLong();
        for (long start = System.nanoTime(); secondsSince(start) < LIMIT.toSeconds(); ) {
            var summary = api.get("/v1/job/" + id + "/summary?wait=5s&index=" + index);
            var main = summary.path("Summary").path("main");
            if (main.path("Starting").asInt() + main.path("Running").asInt() == count) {
                return;
            }
            index = summary.path("ModifyIndex").asLong();
        }
        throw new AssertionError(id + " was not placed: " + api.get("/v1/job/" + id + "/why"));
    }

    /** A write that is late counts from when it was due, so that one long pause shows as the many that it holds up. */
    private String writeUntil(BooleanSupplier done) {
        var answers = new ArrayList<CompletableFuture<Long>>();
        for (long due = System.nanoTime(); !done.getAsBoolean(); due += WRITE_PAUSE.toNanos()) {
            LockSupport.parkNanos(due - System.nanoTime());
            long from = Math.min(due, System.nanoTime());
            String job = JOB.formatted("write-" + writes++, 0);
            answers.add(CompletableFuture.supplyAsync(
                    () -> {
                        api.call("PUT", "/v1/jobs", job);
                        return Duration.ofNanos(System.nanoTime() - from).toMillis();
                    },
                    Thread::startVirtualThread));
        }
        List<Long> times =
                answers.stream().map(CompletableFuture::join).sorted().toList();
        return "median %d ms, p99 %d ms, most %d ms, of %d"
                .formatted(
                        times.get(times.size() / 2), times.get(times.size() * 99 / 100), times.getLast(), times.size());
    }

    private static void printMemory(LocalCluster cluster, Part... parts) throws IOException, InterruptedException {
        for (Part part : parts) {
            var footprint = Footprint.of(cluster, part);
            System.out.printf(
                    "%s: at most %d MB resident, %d MB of live heap%n",
                    part, footprint.peakResidentMb(), footprint.liveHeapMb());
        }
    }

    private static void await(BooleanSupplier done) throws InterruptedException {
        for (long start = System.nanoTime(); !done.getAsBoolean(); Thread.sleep(20)) {
            assertThat(secondsSince(start)).isLessThan((double) LIMIT.toSeconds());
        }
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }
}

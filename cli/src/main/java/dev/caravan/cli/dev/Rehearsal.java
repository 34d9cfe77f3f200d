package dev.caravan.cli.dev;

import dev.caravan.cli.api.ApiClient;
import dev.caravan.cli.cluster.CaravanInstallation;
import dev.caravan.cli.cluster.ClusterSpec;
import dev.caravan.cli.cluster.Folders;
import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.cli.cluster.PrivateFiles;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.ClientTls;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.terminal.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;

/** A rehearsal runs one job on a throwaway cluster, whose JVMs record their start caches meanwhile. */
final class Rehearsal {
    private static final List<Part> JVMS =
            List.of(Part.KAFKA, Part.JOB_API, Part.SCHEDULER, Part.CONSUL_SYNC, Part.NODE_AGENT);
    private static final Duration TIMEOUT = Duration.ofMinutes(5);
    private static final String JOB = ApiClient.jobPath("rehearsal");

    private Rehearsal() {}

    static boolean isDue(CaravanInstallation installation) {
        return !JVMS.stream().allMatch(part -> installation.cache(part.role()).isCurrent());
    }

    static void run(CaravanInstallation installation, Terminal terminal) throws IOException, InterruptedException {
        terminal.line("Recording the caches that make a cluster start quickly. This takes a minute.");
        Files.createDirectories(installation.caches());
        Path folder = Files.createTempDirectory("caravan-rehearsal");
        var cluster = new LocalCluster(
                new ClusterSpec(installation.recording(), folder, folder.resolve("logs"), Map.of(), "127.0.0.1"));
        var interrupted = new Thread(() -> tearDown(cluster, terminal));
        Runtime.getRuntime().addShutdownHook(interrupted);
        try {
            cluster.configure(
                    Part.NODE_AGENT, Map.of("caravan.node.docker.endpoint", "unix://" + folder.resolve("no-docker")));
            new PrivateFiles(cluster.spec()).issueTokens();
            cluster.start(Part.ALL, _ -> {});
            runJob(new ApiClient(
                    HttpEndpoint.of(cluster.url(Part.JOB_API), "X-Nomad-Token", "", ClientTls.DEFAULT), "default"));
            // A JVM writes its cache as it exits, which takes longer than a stop would wait.
            for (Part part : JVMS.reversed()) {
                cluster.signal(part, "TERM");
            }
            await("the caches to be written", () -> JVMS.stream().noneMatch(cluster::isRunning));
            for (Part part : JVMS) {
                installation.cache(part.role()).keepRecorded();
            }
        } finally {
            Runtime.getRuntime().removeShutdownHook(interrupted);
            tearDown(cluster, terminal);
        }
    }

    private static void runJob(ApiClient api) throws IOException, InterruptedException {
        Map<String, Object> request = Map.of(
                "Job",
                api.send("PUT", "/jobs/parse", Map.of("JobHCL", jobFile())).json());
        api.send("PUT", JOB + "/plan", request);
        api.send("PUT", "/jobs", request);
        await("the job to be healthy", () -> status(api, JOB + "/deployment").equals("successful"));
        String allocation =
                "/allocation/" + api.allocations("rehearsal").getFirst().id();
        List.of(JOB, JOB + "/summary", JOB + "/why", "/jobs", "/evaluations", "/allocations", allocation)
                .forEach(api::get);
        api.send("DELETE", JOB, null);
        await(
                "the job to stop",
                () -> api.get(JOB + "/allocations").json().findValuesAsText("ClientStatus").stream()
                        .allMatch("complete"::equals));
    }

    private static String status(ApiClient api, String path) {
        return api.get(path).json().path("Status").asText();
    }

    private static String jobFile() throws IOException {
        try (InputStream file = Objects.requireNonNull(Rehearsal.class.getResourceAsStream("rehearsal.nomad.hcl"))) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static void await(String what, BooleanSupplier done) throws InterruptedException {
        long start = System.nanoTime();
        while (!done.getAsBoolean()) {
            if (System.nanoTime() - start > TIMEOUT.toNanos()) {
                throw new CommandFailure("waited " + TIMEOUT.toMinutes() + " minutes for " + what + ".");
            }
            Thread.sleep(100);
        }
    }

    /** The JVMs get KILL, since a JVM that is asked to stop would first write a cache. */
    private static void tearDown(LocalCluster cluster, Terminal terminal) {
        try {
            cluster.kill(JVMS.toArray(Part[]::new));
            cluster.shutDown();
            Folders.delete(cluster.spec().folder());
        } catch (IOException | InterruptedException e) {
            terminal.problem("caravan: " + cluster.spec().folder() + " was not cleared away: " + e.getMessage());
        }
    }
}

package dev.caravan.upgrade;

import static dev.caravan.upgrade.UpgradeChecks.eventually;
import static dev.caravan.upgrade.UpgradeChecks.require;
import static dev.caravan.upgrade.UpgradeChecks.throughout;

import dev.caravan.cli.cluster.CaravanInstallation;
import dev.caravan.cli.cluster.ClusterSpec;
import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.cli.cluster.PartPort;
import dev.caravan.cli.cluster.Role;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.rig.ClusterClient;
import dev.caravan.rig.Promises;
import dev.caravan.rig.Rig;
import dev.caravan.rig.RigJobs;
import dev.caravan.rig.Shell;
import dev.caravan.rig.SimulatedUsers;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** An upgrade run replaces each process of a busy cluster by this checkout's. {@code e2e/upgrade} starts it. */
public final class Upgrade {
    private static final List<Part> APIS = Rig.parts(Role.JOB_API, 2);
    private static final List<Part> AGENTS = Rig.parts(Role.NODE_AGENT, 2);

    /** The services stand in the order in which docs/deploying.md replaces them. */
    private static final List<Part> SERVICES = Stream.of(
                    APIS, Rig.parts(Role.SCHEDULER, 2), List.of(Part.CONSUL_SYNC), AGENTS)
            .flatMap(List::stream)
            .toList();

    /** An agent must start within this time, on a busy machine too. */
    private static final String HEARTBEAT_GRACE = "75s";

    /** The last old agent stays for longer than the heartbeat grace, and than the format level takes to rise. */
    private static final Duration MIXED = Duration.ofSeconds(90);

    private static final Duration QUIET = Duration.ofSeconds(6);

    private final Instant began = Instant.now();
    private final Rig rig;
    private final LocalCluster cluster;
    private final CaravanInstallation old;
    private final RigJobs jobs;
    private final SimulatedUsers users;
    private final DispatchingUser dispatcher;
    private final Witnesses witnesses;

    private Upgrade(Path folder, Path logs, CaravanInstallation old) throws IOException {
        // infra/haproxy.cfg names these two ports.
        var ports = new HashMap<>(ClusterSpec.publicPorts(4656, ClusterSpec.CONSUL_PORT));
        ports.put(PartPort.main(APIS.getLast()), 4666);
        this.old = old;
        rig = new Rig(folder, logs, ports);
        cluster = rig.cluster();
        jobs = new RigJobs(folder.resolve("starts"));
        users = new SimulatedUsers(jobs, new Random(1));
        dispatcher = new DispatchingUser(jobs.starts(), AGENTS.size());
        witnesses = new Witnesses(AGENTS.stream().map(cluster.spec()::data).toList());
    }

    /** Takes a folder to work in, one for logs, and the built checkout to upgrade from. */
    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        var upgrade = new Upgrade(Path.of(args[0]), Path.of(args[1]), CaravanInstallation.ofCheckout(Path.of(args[2])));
        int status = 1;
        try {
            upgrade.run();
            upgrade.step("Passed");
            status = 0;
        } catch (UpgradeChecks.Failed | CommandFailure | IOException finding) {
            System.out.println("FAILED: " + finding.getMessage());
        } finally {
            upgrade.cluster.shutDown();
        }
        System.exit(status);
    }

    private void run() throws IOException, InterruptedException, ExecutionException {
        startOldCluster();
        var level = new LevelChecks(cluster.url(Part.JOB_API));
        step("Starting the long-running tasks");
        LeasingVault.trustCluster();
        for (String file : plainJobs().values()) {
            ClusterClient.send("PUT", ClusterClient.API + "jobs", file);
        }
        witnesses.start();
        witnesses.changeTemplates("before");
        eventually(() -> require(Promises.anchors().size() == AGENTS.size(), "the anchors did not start"));
        Set<String> anchors = Promises.anchors();

        var done = new AtomicBoolean();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Boolean>> load = List.of(
                    threads.submit(() -> {
                        users.workUntil(done::get);
                        return true;
                    }),
                    threads.submit(() -> {
                        dispatcher.workUntil(done::get);
                        return true;
                    }));
            try {
                upgradeUnderLoad(level);
            } finally {
                done.set(true);
            }
            for (Future<Boolean> thread : load) {
                thread.get();
            }
        }

        step("Settling after " + users + "; " + dispatcher);
        dispatcher.requireNothingLost();
        UpgradeChecks.Check promises = () -> {
            List<String> broken = Promises.broken(users, jobs.starts(), anchors);
            require(broken.isEmpty(), String.join("\n", broken));
        };
        eventually(promises);
        resubmitUnchanged();
        if (level.mustRise()) {
            step("Starting an old job-api");
            level.requireOldApiRefuses(cluster, old);
        }
        throughout(QUIET, witnesses::requireUndisturbed);
        witnesses.requireMeshUnbroken();
        promises.run();
        dispatcher.requireNothingRanTwice(users.batches());
        cluster.requireAlive();
    }

    private void upgradeUnderLoad(LevelChecks level) throws IOException, InterruptedException {
        dispatcher.awaitRoundTrip();
        for (Part part : SERVICES) {
            if (part.equals(SERVICES.getLast())) {
                step("Running with one old agent");
                throughout(MIXED, () -> {
                    witnesses.requireUndisturbed();
                    level.requireOldLevel();
                });
                level.awaitOnlyLagging("node-agent " + Rig.link(part));
                throughout(QUIET, level::requireOldLevel);
                witnesses.requireMeshUnbroken();
            }
            replace(part);
        }
        Instant upgraded = Instant.now();
        step("Waiting for the format level, and for Vault's renewals");
        level.awaitHighest();
        dispatcher.awaitRoundTrip();
        witnesses.requireRenewals(upgraded);
        step("Changing the templates");
        witnesses.requireUndisturbed();
        witnesses.changeTemplates("after");
    }

    private void startOldCluster() throws IOException, InterruptedException {
        step("Starting the old cluster");
        rig.connect(
                AGENTS,
                Map.of(
                        "caravan.vault.address",
                        LeasingVault.ADDRESS,
                        "caravan.vault.default-role",
                        "tasks",
                        "caravan.node.docker.infra-image",
                        "lab/pause:1",
                        "caravan.mesh.configuration-deadline",
                        HEARTBEAT_GRACE));
        // Docker's firewall would drop what crosses the bridge from one node to another.
        Shell.run("iptables -I FORWARD -i %1$s -o %1$s -j ACCEPT".formatted(Rig.BRIDGE));
        String balancer = "http://127.0.0.1:" + ClusterSpec.NOMAD_PORT;
        for (Part part : SERVICES) {
            cluster.runFrom(part, old);
            if (part.role() == Role.SCHEDULER) {
                cluster.configure(
                        part,
                        Map.of("caravan.api-url", balancer, "caravan.scheduler.heartbeat-grace", HEARTBEAT_GRACE));
            }
        }
        cluster.configure(Part.CONSUL_SYNC, Map.of("caravan.api-url", balancer));
        // The first job-api makes the key file that both use.
        cluster.start(Part.POSTGRES, Part.KAFKA, Part.CONSUL, Part.JOB_API);
        cluster.start(SERVICES, _ -> {});
        for (Part part : SERVICES) {
            awaitReady(part);
        }
    }

    private void replace(Part part) throws IOException, InterruptedException {
        step("Replacing " + part);
        cluster.stop(part);
        cluster.runFrom(part, cluster.spec().installation());
        cluster.start(part);
        awaitReady(part);
        dispatcher.awaitRoundTrip();
        witnesses.requireUndisturbed();
        if (part.role() == Role.NODE_AGENT) {
            witnesses.awaitMesh();
        } else {
            witnesses.requireMeshUnbroken();
        }
        cluster.requireAlive();
    }

    private void resubmitUnchanged() throws IOException, InterruptedException {
        step("Submitting the unchanged job files again");
        var files = new TreeMap<>(plainJobs());
        files.putAll(Witnesses.jobFiles());
        for (var file : files.entrySet()) {
            String before = versionAndAllocations(file.getKey());
            ClusterClient.send("PUT", ClusterClient.API + "jobs", file.getValue());
            // The scheduler has seen the job again once it has placed a later one.
            dispatcher.awaitRoundTrip();
            String after = versionAndAllocations(file.getKey());
            require(after.equals(before), file.getKey() + " had " + before + ", and now has " + after);
        }
    }

    private static String versionAndAllocations(String job) throws IOException, InterruptedException {
        List<String> allocations = ClusterClient.get(ClusterClient.API + "job/" + job + "/allocations")
                .valueStream()
                .map(it ->
                        it.path("ID").asText() + " " + it.path("DesiredStatus").asText())
                .sorted()
                .toList();
        return "version " + ClusterClient.get(ClusterClient.API + "job/" + job).path("Version") + " with "
                + allocations;
    }

    private Map<String, String> plainJobs() {
        return Map.of(
                "anchor",
                jobs.anchor(),
                "hopeless",
                jobs.hopeless(),
                DispatchingUser.JOB,
                jobs.parameterized(DispatchingUser.JOB));
    }

    private void awaitReady(Part part) throws IOException, InterruptedException {
        eventually(() -> ClusterClient.send(
                "GET", "http://" + Rig.address(part) + ":" + cluster.port(part) + "/q/health/ready", ""));
    }

    private void step(String text) {
        System.out.printf(
                "== %s (%d s in)%n",
                text, Duration.between(began, Instant.now()).toSeconds());
    }
}

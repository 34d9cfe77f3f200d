package dev.caravan.chaos;

import dev.caravan.cli.cluster.ClusterSpec;
import dev.caravan.rig.ClusterClient;
import dev.caravan.rig.Promises;
import dev.caravan.rig.Rig;
import dev.caravan.rig.RigJobs;
import dev.caravan.rig.SimulatedUsers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** A chaos run breaks every part of a busy cluster in turn. {@code e2e/chaos} starts it, in the sandbox. */
public final class Chaos {
    private static final Duration SETTLING = Duration.ofMinutes(3);
    private static final Duration QUIET = Duration.ofSeconds(6);

    /** A long fault outlasts the heartbeat grace, so that nodes are lost and return. */
    private static final Duration LONG_FAULT = Duration.ofSeconds(30);

    private static final int LONG_FAULTS = 8;

    private final FaultInjector injector;
    private final Random random;
    private final RigJobs jobs;
    private final SimulatedUsers users;
    private final HostileJobs hostile = new HostileJobs();
    private final SlowReaders readers = new SlowReaders();

    private Chaos(FaultInjector injector, long seed) {
        this.injector = injector;
        random = new Random(seed);
        jobs = new RigJobs(injector.cluster().spec().folder().resolve("starts"));
        users = new SimulatedUsers(jobs, new Random(random.nextLong()));
    }

    /** Takes a folder to work in, one for logs, the seconds of faults, and the seed of their order. */
    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        var injector = new FaultInjector(new Rig(
                Path.of(args[0]),
                Path.of(args[1]),
                ClusterSpec.publicPorts(ClusterSpec.NOMAD_PORT, ClusterSpec.CONSUL_PORT)));
        injector.start();
        List<String> findings =
                new Chaos(injector, Long.parseLong(args[3])).run(Duration.ofSeconds(Long.parseLong(args[2])));
        findings.forEach(finding -> System.out.println("BROKEN: " + finding));
        System.out.println("Seed " + args[3] + ": "
                + (findings.isEmpty() ? "the six promises held" : findings.size() + " findings"));
        Files.writeString(
                Path.of(args[1], "allocations.json"), ClusterClient.send("GET", ClusterClient.API + "allocations", ""));
        System.exit(findings.isEmpty() ? 0 : 1);
    }

    private List<String> run(Duration length) throws IOException, InterruptedException, ExecutionException {
        if (!ClusterClient.send("PUT", ClusterClient.API + "jobs", jobs.hopeless())
                .contains("mbits")) {
            return List.of("a setting that is not supported was not warned about");
        }
        ClusterClient.send("PUT", ClusterClient.API + "jobs", jobs.anchor());
        Instant deadline = Instant.now().plus(SETTLING);
        while (Promises.anchors().size() < FaultInjector.AGENTS.size()) {
            if (Instant.now().isAfter(deadline)) {
                return List.of("the anchors did not start: " + ClusterClient.get(ClusterClient.API + "job/anchor/why"));
            }
            Thread.sleep(200);
        }
        Set<String> anchors = Promises.anchors();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            Future<Integer> faults = threads.submit(() -> inflict(length));
            Future<HostileJobs> submitting = threads.submit(() -> {
                hostile.workUntil(faults::isDone);
                return hostile;
            });
            Future<SlowReaders> reading = threads.submit(() -> {
                readers.workUntil(faults::isDone);
                return readers;
            });
            users.workUntil(faults::isDone);
            System.out.printf("%d faults; %s; %s; %s%n", faults.get(), users, submitting.get(), reading.get());
        }
        return settle(anchors);
    }

    /** Each round has every fault once. Only after a first round of short ones are some long. */
    private int inflict(Duration length) throws IOException, InterruptedException {
        Instant began = Instant.now();
        List<Fault> round = Fault.all();
        int count = 0;
        for (; Instant.now().isBefore(began.plus(length)); count++) {
            if (count % round.size() == 0) {
                Collections.shuffle(round, random);
            }
            Fault fault = round.get(count % round.size());
            boolean isLong = count >= round.size() && random.nextInt(LONG_FAULTS) == 0;
            Duration lasting = isLong ? LONG_FAULT : Duration.ofMillis(random.nextInt(500, 3000));
            System.out.printf("%tT %s, for %.1f s%n", System.currentTimeMillis(), fault, lasting.toMillis() / 1000.0);
            fault.begin(injector);
            Thread.sleep(lasting);
            fault.end(injector);
            Thread.sleep(random.nextInt(2000));
            injector.cluster().requireAlive();
        }
        return count;
    }

    /** The promises must hold twice, with no write to Consul in between. */
    private List<String> settle(Set<String> anchors) throws IOException, InterruptedException {
        Instant began = Instant.now();
        while (true) {
            List<String> findings = broken(anchors);
            if (findings.isEmpty()) {
                long seconds = Duration.between(began, Instant.now()).toSeconds();
                findings = Stream.concat(
                                ClusterClient.consulWrites(QUIET).stream()
                                        .map(line -> "a settled cluster wrote to Consul: " + line),
                                broken(anchors).stream())
                        .toList();
                if (findings.isEmpty()) {
                    System.out.println("Settled " + seconds + " s after the last fault");
                    return findings;
                }
            }
            if (Instant.now().isAfter(began.plus(SETTLING))) {
                return findings;
            }
            Thread.sleep(1000);
        }
    }

    private List<String> broken(Set<String> anchors) throws InterruptedException {
        return Stream.of(Promises.broken(users, jobs.starts(), anchors), hostile.broken(), readers.broken())
                .flatMap(List::stream)
                .toList();
    }
}

package dev.caravan.rig;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;

/** Simulated users submit, update and stop jobs at a steady rate, and remember what was acknowledged. */
public final class SimulatedUsers {
    /** What a server's job may be now: any request from the last acknowledged one on may have been committed. */
    record Requests(int acknowledged, int sent) {}

    private static final int SERVERS = 4;
    private static final Duration PACE = Duration.ofSeconds(1);

    /** One request in this many stops a server. */
    private static final int STOPS = 5;

    private final Map<String, Requests> servers = new TreeMap<>();
    private final Set<Integer> stops = new HashSet<>();
    private final List<String> batches = new ArrayList<>();
    private final RigJobs jobs;
    private final RandomGenerator random;
    private int requests;
    private int failed;

    public SimulatedUsers(RigJobs jobs, RandomGenerator random) {
        this.jobs = jobs;
        this.random = random;
    }

    public void workUntil(BooleanSupplier done) throws InterruptedException {
        while (!done.getAsBoolean()) {
            try {
                request(++requests);
            } catch (IOException refusedOrUnanswered) {
                failed++;
            }
            Thread.sleep(PACE);
        }
    }

    Map<String, Requests> servers() {
        return servers;
    }

    boolean wasStop(int request) {
        return stops.contains(request);
    }

    /** Returns the batch jobs that were acknowledged. */
    public List<String> batches() {
        return batches;
    }

    @Override
    public String toString() {
        return requests + " requests, of which " + failed + " failed";
    }

    private void request(int number) throws IOException, InterruptedException {
        if (random.nextBoolean()) {
            ClusterClient.send("PUT", ClusterClient.API + "jobs", jobs.batch("batch-" + number));
            batches.add("batch-" + number);
            return;
        }
        String name = "server-" + random.nextInt(SERVERS);
        int acknowledged = servers.getOrDefault(name, new Requests(0, 0)).acknowledged();
        servers.put(name, new Requests(acknowledged, number));
        if (acknowledged > 0 && random.nextInt(STOPS) == 0) {
            stops.add(number);
            ClusterClient.send("DELETE", ClusterClient.API + "job/" + name, "");
        } else {
            ClusterClient.send("PUT", ClusterClient.API + "jobs", jobs.server(name, number));
        }
        servers.put(name, new Requests(number, number));
    }
}

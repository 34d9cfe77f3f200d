package dev.caravan.upgrade;

import static dev.caravan.upgrade.UpgradeChecks.eventually;
import static dev.caravan.upgrade.UpgradeChecks.require;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.model.json.Json;
import dev.caravan.rig.ClusterClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** This user dispatches batch work and writes variables at a steady rate, and remembers what was acknowledged. */
final class DispatchingUser {
    static final String JOB = "errand";

    private static final Duration PACE = Duration.ofSeconds(2);

    private final Set<String> children = ConcurrentHashMap.newKeySet();
    private final Set<Integer> variables = ConcurrentHashMap.newKeySet();
    private final Path starts;
    private final int nodes;
    private int failed;

    /** @param starts has a line for each start of a task: its job, its allocation and its process */
    DispatchingUser(Path starts, int nodes) {
        this.starts = starts;
        this.nodes = nodes;
    }

    void workUntil(BooleanSupplier done) throws InterruptedException {
        for (int number = 1; !done.getAsBoolean(); number++) {
            try {
                ClusterClient.send(
                        "PUT",
                        ClusterClient.API + "var/load/" + number,
                        Json.text(Map.of("Items", Map.of("number", "" + number))));
                variables.add(number);
                dispatch();
            } catch (IOException refusedOrUnanswered) {
                failed++;
            }
            Thread.sleep(PACE);
        }
    }

    /** Shows that work gets from the API to every node and back. */
    void awaitRoundTrip() throws IOException, InterruptedException {
        eventually(() -> {
            String child = dispatch();
            eventually(() -> requireComplete(child));
        });
    }

    void requireNothingLost() throws IOException, InterruptedException {
        for (String child : children) {
            eventually(() -> requireComplete(child));
        }
        for (int number : variables) {
            JsonNode variable = ClusterClient.get(ClusterClient.API + "var/load/" + number);
            require(variable.at("/Items/number").asInt() == number, "variable " + number + " is now " + variable);
        }
    }

    /** Work whose request got no answer may have run too, but no more often. */
    void requireNothingRanTwice(List<String> batches) throws IOException {
        Map<String, Long> counts = Files.readAllLines(starts).stream()
                .collect(Collectors.groupingBy(line -> line.split(" ", -1)[0], Collectors.counting()));
        Stream.concat(children.stream(), batches.stream())
                .forEach(job -> require(counts.containsKey(job), job + " was acknowledged, and never ran"));
        counts.forEach((job, count) -> {
            if (job.startsWith(JOB) || job.startsWith("batch-")) {
                require(count == (job.startsWith(JOB) ? nodes : 1), job + " was started " + count + " times");
            }
        });
    }

    @Override
    public String toString() {
        return "%d dispatches and %d variables acknowledged, %d failed"
                .formatted(children.size(), variables.size(), failed);
    }

    private String dispatch() throws IOException, InterruptedException {
        String answer = ClusterClient.send("PUT", ClusterClient.API + "job/" + JOB + "/dispatch", "{}");
        String child = Json.MAPPER.readTree(answer).path("DispatchedJobID").asText();
        children.add(child);
        return child;
    }

    private void requireComplete(String child) throws IOException, InterruptedException {
        List<String> statuses = ClusterClient.get(
                        ClusterClient.API + "job/" + child.replace("/", "%2F") + "/allocations")
                .findValuesAsText("ClientStatus");
        require(statuses.equals(Collections.nCopies(nodes, "complete")), child + " has the allocations " + statuses);
    }
}

package dev.caravan.upgrade;

import static dev.caravan.upgrade.UpgradeChecks.eventually;
import static dev.caravan.upgrade.UpgradeChecks.require;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.cluster.CaravanInstallation;
import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.cli.cluster.Role;
import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.rig.ClusterClient;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;

/** These checks follow the cluster's format level through an upgrade, which may also leave it where it is. */
final class LevelChecks {
    private static final String ROUTE = "operator/format";

    private final int oldLevel;

    /** @param oldApi a job-api of the old commit, which made the database */
    LevelChecks(URI oldApi) throws IOException, InterruptedException {
        // Format 1 had no such route.
        boolean hasRoute =
                ClusterClient.get(oldApi + "/v1/openapi.json").path("paths").has("/v1/" + ROUTE);
        oldLevel = hasRoute
                ? ClusterClient.get(oldApi + "/v1/" + ROUTE).path("Level").asInt()
                : 1;
    }

    boolean mustRise() throws IOException, InterruptedException {
        return format().path("Highest").asInt() > oldLevel;
    }

    void requireOldLevel() throws IOException, InterruptedException {
        JsonNode format = format();
        require(format.path("Level").asInt() == oldLevel, "the level moved while an old process ran: " + format);
    }

    /** A process that was replaced stays listed for a minute. */
    void awaitOnlyLagging(String process) throws IOException, InterruptedException {
        List<String> expected = mustRise() ? List.of(process) : List.of();
        eventually(() -> {
            List<String> lagging = format().path("Lagging").findValuesAsText("Name");
            require(lagging.equals(expected), "the processes that lag are " + lagging + " instead of " + expected);
        });
    }

    void awaitHighest() throws IOException, InterruptedException {
        eventually(() -> {
            JsonNode format = format();
            require(
                    format.path("Level").equals(format.path("Highest"))
                            && format.path("Lagging").isEmpty(),
                    "with no old process left, the format is " + format);
        });
    }

    /** The cluster must be at rest, so that any commit would be the old process's. */
    void requireOldApiRefuses(LocalCluster cluster, CaravanInstallation old) throws IOException, InterruptedException {
        eventually(() -> {
            String before = state();
            Thread.sleep(Duration.ofSeconds(5));
            require(state().equals(before), "the cluster does not come to rest");
        });
        String before = state();
        var part = new Part(Role.JOB_API, 3);
        cluster.runFrom(part, old);
        String outcome = "it started";
        try {
            cluster.start(part);
        } catch (CommandFailure refusal) {
            outcome = refusal.toString();
        }
        cluster.kill(part);
        require(
                outcome.contains("exited with status") && outcome.matches("(?si).*(format|newer).*"),
                "an old job-api did not refuse to run because of the format: " + outcome);
        String after = state();
        require(after.equals(before), "an old job-api changed the cluster from " + before + " to " + after);
    }

    private static String state() throws IOException, InterruptedException {
        var anyCommit = HttpRequest.newBuilder(URI.create(ClusterClient.API + "ui/changes"));
        return "index "
                + ClusterClient.send(anyCommit, "GET", "")
                        .headers()
                        .firstValue("X-Nomad-Index")
                        .orElseThrow() + " and " + format();
    }

    private static JsonNode format() throws IOException, InterruptedException {
        return ClusterClient.get(ClusterClient.API + ROUTE);
    }
}

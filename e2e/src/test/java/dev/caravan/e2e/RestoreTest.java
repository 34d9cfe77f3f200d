package dev.caravan.e2e;

import static dev.caravan.e2e.lab.Lab.eventually;
import static dev.caravan.e2e.lab.Lab.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.cluster.Folders;
import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.SharedCluster;
import dev.caravan.e2e.lab.TestJob;
import dev.caravan.events.internal.JobApiClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A database that goes back in time starts a new timeline, and costs no running task. */
@ExtendWith(SharedCluster.class)
class RestoreTest {
    @Test
    void tasksThatTheDatabaseHasForgottenKeepRunningUntilTheOperatorStopsThem(Lab lab) throws Exception {
        Part agent = lab.startAgent(7, Map.of());
        TestJob remembered = lab.run(lab.job("remembered").inDatacenter("dc7"));
        String timeline = timeline(lab);
        Path backup = backUp(lab);
        TestJob forgotten = lab.run(lab.job("forgotten").inDatacenter("dc7"));
        JsonNode allocation = lab.allocations(forgotten).getFirst();
        assertThat(timeline(lab)).isEqualTo(timeline);

        try {
            putBack(lab, backup);

            eventually(() -> assertThat(timeline(lab)).isNotEqualTo(timeline));
            assertThat(lab.api().send("GET", "/v1/job/" + forgotten.id(), "").status())
                    .isEqualTo(404);
            lab.run(lab.job("later").inDatacenter("dc7"));
            throughout(
                    Duration.ofSeconds(2),
                    () -> assertThat(forgotten.processes()).isOne());
            assertThat(lab.entries(forgotten)).hasSize(1);

            lab.api()
                    .call(
                            "PUT",
                            "/v1/client/unknown/" + allocation.path("ID").asText() + "/stop?node_id="
                                    + allocation.path("NodeID").asText(),
                            "");

            eventually(() -> assertThat(forgotten.processes()).isZero());
            eventually(() -> assertThat(lab.entries(forgotten)).isEmpty());
            lab.assertRunsOnce(remembered);
        } finally {
            lab.cluster().kill(agent);
            lab.cluster().killTasks(agent);
        }
    }

    @Test
    void aNodeShowsARestoreAfterAllWasStoppedAndItsForgottenWorkBelongsToItsJobs(Lab lab) throws Exception {
        TestJob updated = lab.run(lab.job("updated"));
        String timeline = timeline(lab);
        Path backup = backUp(lab);
        updated.task().withObjectProperty("Env").put("VERSION", "1");
        eventually(() -> lab.api().call("PUT", "/v1/jobs", updated.request()));
        eventually(() -> assertThat(updated.starts()).hasSize(2));
        TestJob unknown = lab.job("unknown");
        unknown.json().put("Namespace", "later");
        String unknownPath = "/v1/job/" + unknown.id();
        lab.api().call("PUT", "/v1/namespace", "{\"Name\": \"later\"}");
        lab.api().call("PUT", "/v1/jobs", unknown.request());
        eventually(() -> assertThat(lab.entries(unknown)).hasSize(1));
        List<Long> entry = lab.entryIndexes(unknown.id());
        JsonNode held = lab.entries(unknown).getFirst();
        int port = held.path("ServicePort").asInt();
        long lastIndex = write(lab);

        lab.cluster().kill(Part.NODE_AGENT, Part.CONSUL_SYNC, Part.SCHEDULER, Part.JOB_API);
        lab.cluster().wipe(Part.KAFKA);
        putBack(lab, backup);
        lab.cluster().start(Part.KAFKA, Part.JOB_API);
        // The restored database passes every index that was seen, and a false claim changes nothing.
        eventually(() -> assertThat(write(lab)).isGreaterThan(lastIndex));
        assertThat(timeline(lab, timeline + "/1/1/999999/" + "x".repeat(43))).isEqualTo(timeline);
        lab.cluster().start(Part.CONSUL_SYNC, Part.NODE_AGENT, Part.SCHEDULER);

        eventually(() -> assertThat(timeline(lab)).isNotEqualTo(timeline));
        eventually(() -> assertThat(lab.api()
                        .get("/v1/job/" + updated.id() + "/why")
                        .path("Summary")
                        .asText())
                .isEqualTo("1 of 1 running, and 1 running that the restored database does not know"));
        assertThat(lab.allocations(updated))
                .extracting(it -> it.path("JobVersion").asInt())
                .contains(0, 1);
        assertThat(lab.api()
                        .get(unknownPath + "/why?namespace=later")
                        .path("Summary")
                        .asText())
                .contains("not registered", "1 running");
        String id = lab.api()
                .list(unknownPath + "/allocations?namespace=later")
                .getFirst()
                .path("ID")
                .asText();
        assertThat(lab.api().get("/v1/allocation/" + id).path("Job").path("ID").asText())
                .isEqualTo(unknown.id());
        assertThat(lab.api().list("/v1/allocations?namespace=*"))
                .extracting(it -> it.path("ID").asText())
                .contains(id);

        TestJob rival = lab.job("rival");
        // Ports are counted for each address, and the node has up to two.
        rival.group()
                .put("Count", 2)
                .putArray("Networks")
                .addObject()
                .putArray("ReservedPorts")
                .addObject()
                .put("Label", "http")
                .put("Value", port);
        lab.api().call("PUT", "/v1/jobs", rival.request());
        eventually(
                () -> assertThat(lab.api().get("/v1/job/" + rival.id() + "/why").toString())
                        .contains("port " + port + " is held by allocation " + id));
        assertThat(unknown.processes()).isOne();
        assertThat(lab.entryIndexes(unknown.id())).isEqualTo(entry);

        lab.stop(updated);
        lab.api().call("DELETE", unknownPath + "?namespace=later", "");
        for (TestJob stopped : List.of(updated, unknown)) {
            eventually(() -> assertThat(stopped.processes()).isZero());
            eventually(() -> assertThat(lab.entries(stopped)).isEmpty());
        }
        eventually(() -> assertThat(lab.entries(rival))
                .anyMatch(it -> it.path("ServiceAddress").equals(held.path("ServiceAddress"))
                        && it.path("ServicePort").asInt() == port));
        assertThat(lab.api().list(unknownPath + "/allocations?namespace=later")).isEmpty();
    }

    @Test
    void kafkaShowsARestoreThatNoServiceHasOutlived(Lab lab) throws Exception {
        String timeline = timeline(lab);
        Path backup = backUp(lab);
        TestJob forgotten = lab.run(lab.job("forgotten"));

        lab.cluster().kill(Part.NODE_AGENT, Part.CONSUL_SYNC, Part.SCHEDULER, Part.JOB_API);
        putBack(lab, backup);
        lab.cluster().start(Part.JOB_API);

        eventually(() -> assertThat(timeline(lab)).isNotEqualTo(timeline));
        lab.cluster().start(Part.ALL, _ -> {});
        eventually(() -> assertThat(lab.api().list("/v1/allocations"))
                .anyMatch(it -> it.path("JobID").asText().equals(forgotten.id())));
        lab.api().call("DELETE", "/v1/job/" + forgotten.id() + "?purge=true", "");
        eventually(() -> assertThat(forgotten.processes()).isZero());
    }

    private static Path backUp(Lab lab) throws IOException, InterruptedException {
        Path data = lab.cluster().spec().data(Part.POSTGRES);
        Path backup = data.resolveSibling("backup");
        lab.cluster().stop(Part.POSTGRES);
        assertThat(new ProcessBuilder("cp", "-a", data.toString(), backup.toString())
                        .start()
                        .waitFor())
                .isZero();
        lab.cluster().start(Part.POSTGRES);
        return backup;
    }

    private static void putBack(Lab lab, Path backup) throws IOException, InterruptedException {
        Path data = lab.cluster().spec().data(Part.POSTGRES);
        lab.cluster().stop(Part.POSTGRES);
        Folders.delete(data);
        Files.move(backup, data);
        lab.cluster().start(Part.POSTGRES);
    }

    /** Makes a commit that leaves nothing behind but its index, and returns that. */
    private static long write(Lab lab) {
        long index = lab.api()
                .call("PUT", "/v1/var/restore-test", "{\"Items\": {\"key\": \"value\"}}")
                .path("ModifyIndex")
                .asLong();
        assertThat(lab.api().send("DELETE", "/v1/var/restore-test", "").status())
                .isEqualTo(204);
        return index;
    }

    private static String timeline(Lab lab, String receipt) throws IOException, InterruptedException {
        try (var client = new JobApiClient(lab.api().base(), "")) {
            client.receipts().add(receipt);
            String timeline = client.revisions(Set.of()).timeline();
            assertThat(client.receipts().text().split(",", -1))
                    .as("it and a true one")
                    .hasSize(2);
            return timeline;
        }
    }

    private static String timeline(Lab lab) {
        return lab.api()
                .get("/internal/v1/assignments?node=none")
                .path("Timeline")
                .asText();
    }
}

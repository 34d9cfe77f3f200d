package dev.caravan.e2e;

import static dev.caravan.e2e.lab.Lab.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.SharedCluster;
import dev.caravan.e2e.lab.TestJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A real agent is asked for its host's shutdown, by the file that the systemd unit makes. */
@ExtendWith(SharedCluster.class)
class HostShutdownTest {
    @TempDir
    Path folder;

    @Test
    void aShutdownDrainsTheNodeOrElseStopsItsTasksWhereTheyAre(Lab lab) throws Exception {
        Path request = folder.resolve("shutdown");
        Path done = folder.resolve("shutdown.done");
        lab.startAgent(
                23,
                Map.of(
                        "caravan.node.shutdown-file", request.toString(),
                        "caravan.node.deregistration-timeout", "5s",
                        "caravan.node.drain-on-shutdown.enabled", "true",
                        "caravan.node.drain-on-shutdown.force", "true"));
        TestJob job = lab.run(lab.job("shop").inDatacenter("dc23"));
        String node =
                "/v1/node/" + lab.allocations(job).getFirst().path("NodeID").asText();

        Files.createFile(request);
        eventually(() -> assertThat(done).exists());

        lab.assertStopped(job);
        assertThat(lab.api().get(node).at("/LastDrain/Status").asText()).isEqualTo("complete");
        assertThat(lab.api().get(node).path("SchedulingEligibility").asText()).isEqualTo("ineligible");

        // The node is eligible again once its host is back, and so it gets the replacement.
        Files.delete(request);
        Files.delete(done);
        eventually(() -> assertThat(job.starts()).hasSize(2));

        lab.cluster().kill(Part.JOB_API);
        Files.createFile(request);
        eventually(() -> assertThat(done).exists());

        assertThat(job.signals()).hasSize(2);
        assertThat(job.processes()).isZero();
        lab.cluster().start(Part.JOB_API);
        Files.delete(request);
        eventually(() -> assertThat(job.starts()).hasSize(3));
        assertThat(lab.allocations(job)).hasSize(2);
    }
}

package dev.caravan.e2e.events;

import static dev.caravan.e2e.lab.Lab.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.cluster.CaravanInstallation;
import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.SharedCluster;
import dev.caravan.e2e.lab.TestJob;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The two readers of events that come with Caravan, each as a process of its own. */
@ExtendWith(SharedCluster.class)
class ConsumersTest {
    private static final Path HOME = CaravanInstallation.current().home();
    private static final String AFRESH = "reading the table from the API";

    private final List<Process> processes = new ArrayList<>();
    private final Path folder;

    ConsumersTest(@TempDir Path folder) {
        this.folder = folder;
    }

    @AfterEach
    void endProcesses() throws InterruptedException {
        for (Process process : processes) {
            process.destroyForcibly().waitFor();
        }
    }

    @Test
    void theExampleKeepsItsTableRightAcrossKillsAndLostRecords(Lab lab) throws Exception {
        String source = HOME.resolve("examples/running-allocations/RunningAllocations.java")
                .toString();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", folder.toString(), source))
                .isZero();
        TestJob first = lab.run(lab.job("tabled"));
        startExample(lab);
        awaitTable(first);
        TestJob second = lab.run(lab.job("tabled"));
        awaitTable(first, second);

        endProcesses();
        lab.stop(first);
        TestJob third = lab.run(lab.job("tabled"));
        Path output = startExample(lab);
        awaitTable(second, third);
        assertThat(output)
                .content()
                .as("it caught up from the topic alone")
                .contains("ended ", "running ")
                .doesNotContain(AFRESH);

        endProcesses();
        lab.stop(second);
        eventually(() -> lab.assertStopped(second));
        expireAllRecords(lab);
        output = startExample(lab);
        awaitTable(third);
        assertThat(output).content().contains(AFRESH);
    }

    @Test
    void theCommandReplaysFromAnIndexAndGoesOnAcrossARestartOfJobApi(Lab lab) throws Exception {
        TestJob job = lab.job("replayed");
        job.group().put("Count", 0);
        long registered =
                lab.api().call("PUT", "/v1/jobs", job.request()).path("Index").asLong();
        String[] command = {
            HOME + "/caravan",
            "events",
            "--address",
            lab.api().base().toString(),
            "--topic",
            "Job:" + job.id(),
            "--from",
            "" + registered
        };
        Path following = start(command);
        eventually(() ->
                assertThat(following).content().containsPattern(registered + " +Job +JobRegistered +" + job.id()));

        lab.cluster().kill(Part.JOB_API);
        lab.cluster().start(Part.JOB_API);
        eventually(() -> lab.stop(job));
        eventually(() -> assertThat(following).content().contains("JobDeregistered"));
        assertThat(Files.readAllLines(following))
                .filteredOn(line -> line.startsWith(registered + " "))
                .hasSize(1);

        Path replayed = start(Stream.concat(Stream.of(command), Stream.of("--json", "-n", "1"))
                .toArray(String[]::new));
        assertThat(processes.getLast().waitFor(Lab.PATIENCE)).isTrue();
        assertThat(Json.read(Files.readString(replayed), JsonNode.class)
                        .path("Index")
                        .asLong())
                .isEqualTo(registered);
    }

    private Path startExample(Lab lab) throws IOException {
        return start(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xmx64m",
                "-cp",
                folder + ":" + System.getProperty("java.class.path"),
                "RunningAllocations",
                EventTopic.broker(lab),
                lab.api().base().toString(),
                folder.resolve("table.json").toString());
    }

    /** Returns the file that takes its output. */
    private Path start(String... command) throws IOException {
        Path output = Files.createTempFile(folder, "output", "");
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("NOMAD_"));
        builder.environment().put("CARAVAN_NO_BUILD", "1");
        processes.add(builder.start());
        return output;
    }

    /** Other tests may have left allocations on nodes that are gone. */
    private void awaitTable(TestJob... jobs) {
        Path table = folder.resolve("table.json");
        eventually(() -> {
            assertThat(table).exists();
            assertThat(Json.read(Files.readString(table), JsonNode.class).findValuesAsText("name"))
                    .filteredOn(name -> name.startsWith("tabled-"))
                    .containsExactlyInAnyOrderElementsOf(
                            Stream.of(jobs).map(job -> job.id() + ".main[0]").toList());
        });
    }

    /** As retention does to a consumer that was away for too long. */
    private static void expireAllRecords(Lab lab) throws Exception {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", EventTopic.broker(lab)))) {
            admin.deleteRecords(Map.of(new TopicPartition("cluster-events", 0), RecordsToDelete.beforeOffset(-1)))
                    .all()
                    .get();
        }
    }
}

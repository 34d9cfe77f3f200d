package dev.caravan.e2e;

import static dev.caravan.e2e.lab.Lab.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.SharedCluster;
import dev.caravan.e2e.lab.TestJob;
import dev.caravan.events.Topics;
import dev.caravan.model.json.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A greedy job harms no other. The agent has its default heap here, and exits if that runs out. */
@ExtendWith(SharedCluster.class)
class GreedyJobsTest {
    @Test
    void templatesThatWouldFillTheHeapFailTheirOwnJob(Lab lab) {
        TestJob neighbour = lab.run(lab.job("neighbour"));
        TestJob manyTemplates = greedy(lab, 1, task -> {
            for (int i = 0; i < 40; i++) {
                addTemplate(task, "local/" + i, "{{ sprig_repeat 8000000 `a` }}");
            }
        });
        TestJob manyTasks = greedy(lab, 80, task -> {
            for (int i = 0; i < 4; i++) {
                addTemplate(task, "local/" + i, "{{ range $i := 8 }}V{{ $i }}={{ sprig_repeat 120000 `a` }}\n{{ end }}")
                        .put("Envvars", true);
            }
        });

        eventually(() -> assertFailed(lab, manyTemplates, "limit of 16 MiB of output"));
        eventually(() -> assertFailed(lab, manyTasks, "the job's limit"));

        TestJob newcomer = lab.job("newcomer");
        addTemplate(newcomer.task(), "local/a", "small");
        lab.run(newcomer);
        lab.assertRunsOnce(neighbour);
    }

    @Test
    void twoHundredTasksThatFailInALoopReportLittleAndStop(Lab lab) throws InterruptedException {
        TestJob neighbour = lab.run(lab.job("neighbour"));
        String url = lab.cluster()
                .url(Part.JOB_API)
                .resolve("/v1/" + "long".repeat(400))
                .toString();
        TestJob looping =
                greedy(lab, 200, task -> task.putArray("Artifacts").addObject().put("GetterSource", url));
        eventually(() -> assertThat(allocation(lab, looping).path("TaskStates"))
                .hasSize(200)
                .allMatch(task -> task.path("Restarts").asInt() > 0));

        var sizes = new HashMap<Long, Integer>();
        long start = System.nanoTime();
        Lab.throughout(Duration.ofSeconds(5), () -> {
            JsonNode seen = allocation(lab, looping);
            sizes.put(seen.path("ModifyIndex").asLong(), Json.bytes(seen).length);
        });
        long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
        assertThat(sizes.values()).allMatch(size -> size < Topics.MAX_RECORD_BYTES);
        assertThat(sizes).as("statuses committed in %d s", seconds).hasSizeLessThan(4 + (int) seconds / 2);

        lab.run(lab.job("newcomer"));
        lab.stop(looping);
        eventually(
                () -> assertThat(allocation(lab, looping).path("ClientStatus").asText())
                        .isEqualTo("complete"));
        assertThat(allocation(lab, looping).path("TaskStates"))
                .allMatch(task -> task.toString().contains("Failed to download artifact"));
        lab.assertRunsOnce(neighbour);
    }

    @Test
    void specificationsThatWouldFillTheHeapFailTheirOwnJobs(Lab lab) {
        TestJob neighbour = lab.run(lab.job("neighbour"));
        var jobs = new ArrayList<TestJob>();
        for (int i = 0; i < 10; i++) {
            TestJob job = lab.job("large");
            job.group().putObject("ReschedulePolicy").put("Attempts", 0).put("Unlimited", false);
            // This group never runs, so the agent holds its template only as a part of the specification.
            ObjectNode idle = job.group().deepCopy().put("Name", "idle").put("Count", 0);
            for (int n = 0; n < 7; n++) {
                addTemplate((ObjectNode) idle.at("/Tasks/0"), "local/" + n, "x".repeat(1_000_000));
            }
            job.json().withArrayProperty("TaskGroups").add(idle);
            lab.api().call("PUT", "/v1/jobs", job.request());
            jobs.add(job);
        }

        eventually(() ->
                assertThat(jobs).anySatisfy(job -> assertFailed(lab, job, "the job's specifications would keep")));
        lab.run(lab.job("newcomer"));
        lab.assertRunsOnce(neighbour);
    }

    @Test
    void referencesThatNestFailTheirOwnJob(Lab lab) {
        TestJob neighbour = lab.run(lab.job("neighbour"));
        TestJob nested = lab.job("nested");
        nested.group().putObject("ReschedulePolicy").put("Attempts", 0).put("Unlimited", false);
        nested.json().putObject("Meta").put("a", "x".repeat(100));
        nested.group().putObject("Meta").put("b", "${NOMAD_META_a}".repeat(1000));
        nested.task().putObject("Meta").put("c", "${NOMAD_META_b}".repeat(1000));
        nested.task().withObjectProperty("Env").put("D", "${NOMAD_META_c}".repeat(1000));
        lab.api().call("PUT", "/v1/jobs", nested.request());

        eventually(() -> assertFailed(lab, nested, "pass the limit of 256 KiB"));
        lab.run(lab.job("newcomer"));
        lab.assertRunsOnce(neighbour);
    }

    private static TestJob greedy(Lab lab, int tasks, Consumer<ObjectNode> change) {
        TestJob job = lab.job("greedy");
        job.group().putObject("EphemeralDisk").put("SizeMB", 1000);
        job.group().putObject("ReschedulePolicy").put("Attempts", 0).put("Unlimited", false);
        job.group().withObjectProperty("RestartPolicy").put("Attempts", 500);
        job.task().remove("Services");
        job.task().withObjectProperty("Resources").put("MemoryMB", 10);
        change.accept(job.task());
        for (int i = 1; i < tasks; i++) {
            job.group().withArrayProperty("Tasks").add(job.task().deepCopy().put("Name", "app-" + i));
        }
        lab.api().call("PUT", "/v1/jobs", job.request());
        return job;
    }

    private static ObjectNode addTemplate(ObjectNode task, String destination, String text) {
        return task.withArrayProperty("Templates")
                .addObject()
                .put("DestPath", destination)
                .put("EmbeddedTmpl", text);
    }

    private static void assertFailed(Lab lab, TestJob job, String limit) {
        JsonNode allocation = allocation(lab, job);
        assertThat(allocation.path("ClientStatus").asText()).isEqualTo("failed");
        assertThat(allocation.path("TaskStates").toString()).contains(limit);
    }

    private static JsonNode allocation(Lab lab, TestJob job) {
        List<JsonNode> all = lab.allocations(job);
        assertThat(all).hasSize(1);
        return all.getFirst();
    }
}

package dev.caravan.agent.alloc;

import static dev.caravan.agent.Jobs.LOOP;
import static dev.caravan.agent.Jobs.NO_RESTART;
import static dev.caravan.agent.Jobs.batch;
import static dev.caravan.agent.Jobs.hook;
import static dev.caravan.agent.Jobs.service;
import static dev.caravan.agent.Jobs.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.job.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AdoptionTest extends Story {
    private static final String UNTIL_GO = "echo ready; until [ -e go ]; do sleep 0.02; done; ";

    @Test
    void aRunningTaskKeepsItsProcessAndItsLogsAndLaterStopsCleanly() throws IOException {
        AllocId id =
                ready(service(shell("main", "trap 'echo bye; exit' INT; " + UNTIL_GO + "echo meanwhile; " + LOOP)));
        Instant started = node.task(id, "main").startedAt();
        TestNode.eventually(
                () -> Files.readString(node.data.resolve("records/" + id + ".jsonl"))
                        .contains("Started"),
                () -> "not saved");

        node.killAgent();
        Files.createFile(node.path(id, "main/go"));
        node.awaitLog(id, "main", "meanwhile\nready\n");
        node.startAgent().stop(id);

        node.await(id, ClientStatus.COMPLETE);
        assertThat(node.log(id, "main")).isEqualTo("ready\nmeanwhile\nready\nbye\n");
        assertThat(node.task(id, "main").startedAt()).isEqualTo(started);
    }

    @Test
    void anExitWhileTheAgentIsAwayIsReportedOnce() throws IOException {
        AllocId id = ready(batch(NO_RESTART, shell("main", UNTIL_GO + "exit 42")));

        node.killAgent();
        Files.createFile(node.path(id, "main/go"));
        TestNode.eventually(() -> TestNode.processes(id).isEmpty(), () -> "it still runs");
        node.startAgent().await(id, ClientStatus.FAILED);

        assertThat(node.events(id, "main")).containsOnlyOnce("Terminated: Exit Code: 42");
        assertThat(node.log(id, "main")).isEqualTo("ready\n");
    }

    @Test
    void workIsDoneExactlyOnceWheneverTheAgentDies() throws Exception {
        var random = new Random(19);
        Job job = batch(
                NO_RESTART, shell("init", "echo once", hook("prestart", false)), shell("main", "echo once; exit 42"));
        var ids = new ArrayList<AllocId>();
        node.startAgent();
        for (int round = 0; round < 25; round++) {
            ids.add(node.run(job));
            ids.add(node.run(job));
            Thread.sleep(Duration.ofNanos(random.nextInt(25_000_000)));
            node.killAgent();
            node.startAgent();
        }

        for (AllocId id : ids) {
            node.await(id, ClientStatus.FAILED);
            assertThat(node.log(id, "init") + node.log(id, "main"))
                    .as("%s", node.get(id).taskStates())
                    .isEqualTo("once\nonce\n");
            assertThat(node.events(id, "main")).containsOnlyOnce("Terminated: Exit Code: 42");
        }
    }

    @Test
    void aRecordThatWasCutShortIsSetAsideAndItsAllocationFailsLeavingNothing() throws IOException {
        AllocId damaged = ready(service(shell("main", LOOP)));
        AllocId whole = node.await(node.run(service(shell("main", LOOP))), ClientStatus.RUNNING)
                .id();

        node.killAgent();
        Path record = node.data.resolve("records/" + damaged + ".jsonl");
        Files.writeString(record, Files.readString(record).substring(0, 100));
        node.startAgent().await(damaged, ClientStatus.FAILED);

        assertThat(node.events(damaged, "main")).anyMatch(it -> it.contains("lost or damaged"));
        assertThat(node.data.resolve("set-aside/" + damaged + ".jsonl")).exists();
        assertThat(TestNode.processes(damaged)).isEmpty();
        assertThat(TestNode.processes(whole)).isNotEmpty();
    }

    @Test
    void anAllocationThatARestoredClusterForgotKeepsRunningUntilItIsStoppedOnItsOwnTimeline() throws Exception {
        AllocId id = ready(service(shell("main", LOOP)));

        node.forget(id, "restored");
        node.agent().collect(0);
        assertThat(node.agent().unknown().running()).containsExactly(id);
        assertThat(node.exec(id, "main", "echo alive")).isEqualTo("alive\n0");

        node.forget(id, "first");
        TestNode.eventually(() -> node.agent().live().isEmpty(), () -> "it still runs");
    }

    @Test
    void aDataFolderTooDeepForASocketsPathWorksAllTheSame() throws IOException {
        node = new TestNode(node.data.resolve("deep".repeat(30)));
        AllocId id = ready(service(shell("main", "trap 'echo bye; exit' INT; " + LOOP)));

        node.killAgent();
        node.startAgent().stop(id);

        node.awaitLog(id, "main", "bye");
    }
}

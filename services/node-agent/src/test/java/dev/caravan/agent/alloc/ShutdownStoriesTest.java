package dev.caravan.agent.alloc;

import static dev.caravan.agent.Jobs.LOOP;
import static dev.caravan.agent.Jobs.NO_RESTART;
import static dev.caravan.agent.Jobs.batch;
import static dev.caravan.agent.Jobs.hook;
import static dev.caravan.agent.Jobs.service;
import static dev.caravan.agent.Jobs.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.files.Disk;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.id.AllocId;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** These stories end tasks as their host does. No job may restart, so one that is charged an attempt fails. */
class ShutdownStoriesTest extends Story {
    private static final Duration AMPLE = Duration.ofMinutes(1);
    private static final String NOTE = " >> $NOMAD_ALLOC_DIR/data/order";
    private static final String SUPERVISED = "echo $PPID $$ > pids; ";

    @Test
    void aShutdownStopsInOrderAndTheNextAgentStartsInOrder() throws Exception {
        AllocId id = ready(service(
                NO_RESTART,
                shell("init", "echo init" + NOTE, hook("prestart", false)),
                shell("side", polite("side", "INT"), hook("prestart", true)),
                shell("main", polite("main", "USR1"), "kill_signal = \"SIGUSR1\"", "service { name = \"web\" }"),
                shell("tidy", "echo tidy" + NOTE, hook("poststop", false))));
        node.awaitLog(id, "side", "ready");
        node.confirming = false;

        CompletableFuture<Boolean> stopped = shutDown();
        node.await(id, _ -> !node.task(id, "main").serving());
        assertThat(node.file(id, "alloc/data/order")).isEqualTo("init\n");
        node.confirming = true;
        node.change(id, it -> it);

        assertThat(stopped.get()).isTrue();
        assertThat(TestNode.processes(id)).isEmpty();
        node.killAgent();
        node.startAgent().awaitLog(id, "main", "ready\nready");
        node.await(id, _ -> node.task(id, "main").serving());
        assertThat(node.file(id, "alloc/data/order")).isEqualTo("init\nmain\nside\n");
        assertThat(node.task(id, "main").startedAt())
                .isAfter(node.task(id, "side").startedAt());
    }

    @Test
    void workThatAShutdownCutShortRunsAgainAndWorkThatFinishedMeanwhileDoesNot() throws Exception {
        AllocId cut = ready(batch(NO_RESTART, shell("main", polite("main", "INT"))));
        AllocId finishing = node.run(batch(
                NO_RESTART,
                shell("main", "echo ready; until [ -e go ]; do sleep 0.02; done", "shutdown_delay = \"1m\"")));
        node.awaitLog(finishing, "main", "ready");

        CompletableFuture<Boolean> stopped = shutDown();
        node.await(finishing, _ -> node.events(finishing, "main").getLast().startsWith("Waiting for shutdown delay"));
        Files.createFile(node.path(finishing, "main/go"));
        assertThat(stopped.get()).isTrue();
        AllocId late = node.run(batch(shell("main", "echo ran")));
        node.await(late, _ -> node.events(late, "main").contains("Task Setup: Building Task Directory"));
        assertThat(node.log(late, "main")).isEmpty();
        node.agent().resume();

        node.awaitLog(cut, "main", "ready\nready");
        node.await(late, ClientStatus.COMPLETE);
        node.await(finishing, ClientStatus.COMPLETE);
        assertThat(node.log(finishing, "main")).isEqualTo("ready\n");
    }

    @Test
    void anAgentThatDiesAfterTheSignalLeavesNeitherASecondSignalNorAFalseSuccess() throws Exception {
        AllocId id = ready(batch(
                NO_RESTART,
                shell(
                        "main",
                        "trap 'echo signal' INT; echo ready; until rm go; do sleep 0.02; done",
                        "kill_timeout = \"1m\"")));
        Thread stopping = BackgroundThread.spawn("shutdown", () -> node.agent().interruptAll(AMPLE));
        node.awaitLog(id, "main", "signal");
        node.killAgent();
        stopping.interrupt();

        node.startAgent();
        TestNode.eventually(() -> !node.handle(id).runs().isEmpty(), () -> "not adopted");
        Files.createFile(node.path(id, "main/go"));

        node.awaitLog(id, "main", "ready\nsignal\nready\n");
        Files.createFile(node.path(id, "main/go"));
        node.await(id, ClientStatus.COMPLETE);
    }

    @Test
    void neitherASilentClusterNorAStubbornTaskHoldsUpAShutdown() throws Exception {
        node.deregistrationLimit = Duration.ofMillis(100);
        AllocId id = ready(service(
                NO_RESTART,
                shell(
                        "main",
                        "trap 'echo signal' INT; " + LOOP,
                        "kill_timeout = \"5m\"",
                        "service { name = \"web\" }")));
        node.losses.set(Integer.MAX_VALUE);

        assertThat(node.agent().interruptAll(Duration.ofSeconds(3))).isFalse();

        node.losses.set(0);
        assertThat(node.log(id, "main")).isEqualTo("ready\nsignal\n");
        assertThat(TestNode.processes(id)).isEmpty();
        node.agent().resume();
        node.awaitLog(id, "main", "signal\nready\n");
        node.await(id, it -> node.task(id, "main").serving());
        node.stop(id);
        TestNode.processes(id).forEach(ProcessHandle::destroyForcibly);
    }

    @Test
    void aSigtermToEveryProcessArrivesOnceAndCompletesNothing() throws IOException {
        AllocId id = ready(
                batch(NO_RESTART, shell("main", SUPERVISED + "trap 'echo term; sleep 0.3; exit 0' TERM; " + LOOP)));
        node.killAgent();

        pids(id, "main").forEach(ProcessHandle::destroy);
        TestNode.eventually(() -> Disk.list(node.data.resolve("run"), "*.exit").size() == 1, () -> "it still runs");
        node.startAgent();

        node.awaitLog(id, "main", "ready\nterm\nready\n");
    }

    @Test
    void afterAPowerCutAllStartAgainInTheOrderOfTheirLifecycle() throws IOException {
        AllocId service = ready(service(
                NO_RESTART,
                shell("main", SUPERVISED + "sleep 600 & " + LOOP),
                shell("side", SUPERVISED + LOOP, hook("prestart", true))));
        AllocId batch = node.run(batch(NO_RESTART, shell("main", SUPERVISED + LOOP)));
        node.awaitLog(batch, "main", "ready");
        node.awaitLog(service, "side", "ready");
        node.killAgent();
        for (List<ProcessHandle> run : List.of(pids(service, "main"), pids(service, "side"), pids(batch, "main"))) {
            run.getFirst().destroyForcibly();
            TestNode.eventually(() -> run.getFirst().info().command().isEmpty(), () -> "it still runs");
        }

        node.startAgent();

        node.awaitLog(batch, "main", "ready\nready\n");
        node.await(
                service,
                _ -> node.task(service, "main").restarts() == 1
                        && node.task(service, "main").state() == TaskState.Phase.RUNNING);
        assertThat(node.task(service, "side").restarts()).isOne();
        assertThat(node.task(service, "main").startedAt())
                .isAfter(node.task(service, "side").startedAt());
    }

    /** Notes its name when it gets the signal, and exits with 0. */
    private static String polite(String name, String signal) {
        return "trap 'sleep 0.1; echo " + name + NOTE + "; exit 0' " + signal + "; " + LOOP;
    }

    private CompletableFuture<Boolean> shutDown() {
        var stopped = new CompletableFuture<Boolean>();
        BackgroundThread.spawn("shutdown", () -> stopped.complete(node.agent().interruptAll(AMPLE)));
        return stopped;
    }

    /** Returns the supervisor, and then the task. */
    private List<ProcessHandle> pids(AllocId id, String task) {
        return Stream.of(node.file(id, task + "/pids").strip().split(" ", -1))
                .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
                .toList();
    }
}

package dev.caravan.agent.alloc;

import static dev.caravan.agent.Jobs.LOOP;
import static dev.caravan.agent.Jobs.NO_RESTART;
import static dev.caravan.agent.Jobs.batch;
import static dev.caravan.agent.Jobs.freePort;
import static dev.caravan.agent.Jobs.hook;
import static dev.caravan.agent.Jobs.service;
import static dev.caravan.agent.Jobs.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.files.Disk;
import dev.caravan.agent.files.LogFiles;
import dev.caravan.agent.files.LogReader;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.AllocId;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TaskStoriesTest extends Story {
    @Test
    void anExitCodeAndASignalAreToldApart() throws IOException {
        AllocId code = node.startAgent().run(batch(NO_RESTART, shell("main", "exit 137")));
        AllocId signal = node.run(batch(NO_RESTART, shell("main", "kill -9 $$")));

        node.await(code, ClientStatus.FAILED);
        node.await(signal, ClientStatus.FAILED);
        assertThat(node.events(code, "main")).contains("Terminated: Exit Code: 137");
        assertThat(node.events(signal, "main")).contains("Terminated: Exit Code: 137, Signal: 9");
    }

    @Test
    void argumentsAndVariablesArriveAsWritten() throws IOException {
        AllocId id = node.startAgent()
                .run(batch(shell(
                        "main",
                        "printf '%s|' \"$ODD\" \"$NOMAD_TASK_DIR\" > /dev/stdout; printf again > /dev/stdout",
                        "env { ODD = \"a=b; `é` $(x)\\n'\" }")));

        node.await(id, ClientStatus.COMPLETE);
        assertThat(node.log(id, "main")).isEqualTo("a=b; `é` $(x)\n'|" + node.path(id, "main/local") + "|again");
    }

    @Test
    void aMissingCommandIsNamedAndNotRetried() throws IOException {
        AllocId id = node.startAgent().run(service(shell("main", "").replace("/bin/sh", "/no/such")));

        node.await(id, ClientStatus.FAILED);
        assertThat(node.events(id, "main")).contains("Driver Failure: cannot run /no/such: No such file or directory");
        assertThat(node.task(id, "main").restarts()).isZero();
    }

    @Test
    void aServiceIsRestartedUntilItsAttemptsAreSpent() throws IOException {
        AllocId id = node.startAgent()
                .run(service("restart {\n attempts = 2\n delay = \"10ms\"\n}", shell("main", "echo run")));

        node.await(id, ClientStatus.FAILED);
        assertThat(node.log(id, "main")).isEqualTo("run\nrun\nrun\n");
        assertThat(node.task(id, "main").restarts()).isEqualTo(2);
    }

    @Test
    void aStubbornTaskIsKilledWithEvenTheChildrenThatLeftItsSession() throws IOException {
        AllocId id = ready(service(shell(
                "main",
                "trap 'echo asked' USR1; (setsid sleep 600 &); " + LOOP,
                "kill_signal = \"SIGUSR1\"",
                "kill_timeout = \"1s\"")));
        assertThat(TestNode.processes(id)).hasSizeGreaterThan(1);

        node.stop(id);

        node.await(id, ClientStatus.COMPLETE);
        assertThat(node.log(id, "main")).contains("asked");
        assertThat(node.events(id, "main")).contains("Terminated: Exit Code: 137, Signal: 9");
        assertThat(TestNode.processes(id)).isEmpty();
    }

    @Test
    void hooksRunInOrderAndSidecarsStopLast() throws IOException {
        String note = "echo %s >> $NOMAD_ALLOC_DIR/order; ";
        String await = "until grep -q %s $NOMAD_ALLOC_DIR/order; do sleep 0.02; done; ";
        AllocId id = node.startAgent()
                .run(batch(
                        shell(
                                "sidecar",
                                "trap '" + note.formatted("sidecar-stops") + "exit' INT; " + note.formatted("sidecar")
                                        + LOOP,
                                hook("prestart", true)),
                        shell("init", await.formatted("sidecar") + note.formatted("prestart"), hook("prestart", false)),
                        shell("main", note.formatted("main") + await.formatted("poststart")),
                        shell(
                                "announce",
                                await.formatted("main") + note.formatted("poststart"),
                                hook("poststart", false)),
                        shell("tidy", note.formatted("poststop"), hook("poststop", false))));

        node.await(id, ClientStatus.COMPLETE);
        assertThat(node.file(id, "alloc/order").lines())
                .containsExactly("sidecar", "prestart", "main", "poststart", "sidecar-stops", "poststop");
    }

    @Test
    void theLeadersEndStopsTheOthers() throws IOException {
        AllocId id =
                node.startAgent().run(batch(shell("main", "true", "leader = true"), shell("helper", "exec sleep 600")));

        node.await(id, ClientStatus.COMPLETE);
        assertThat(node.events(id, "helper")).contains("Leader Task Dead: Leader Task in Group dead");
    }

    @Test
    void aTaskWaitsForThePreviousHolderOfItsPort() throws IOException {
        String network = "network {\n port \"http\" { static = " + freePort() + " }\n}";
        AllocId old = ready(service(
                network,
                shell(
                        "main",
                        "trap 'until [ -e go ]; do sleep 0.02; done; exit' INT; " + LOOP,
                        "kill_timeout = \"30s\"")));
        node.stop(old);
        AllocId next = node.run(service(network, shell("main", LOOP)));

        node.await(
                next,
                _ -> node.events(next, "main").stream()
                        .anyMatch(it -> it.contains("Waiting for port") && it.contains(old.value())));
        assertThat(TestNode.processes(next)).isEmpty();
        Files.createFile(node.path(old, "main/go"));

        node.await(next, ClientStatus.RUNNING);
        node.await(old, ClientStatus.COMPLETE);
        assertThat(node.task(next, "main").startedAt())
                .isAfter(node.task(old, "main").finishedAt());
    }

    @Test
    void logsRotateWithinTheirLimitsAndReadAsOne() throws IOException {
        AllocId id = node.startAgent()
                .run(batch(shell("main", "seq 1 500000", "logs {\n max_files = 2\n max_file_size = 1\n}")));
        node.await(id, ClientStatus.COMPLETE);

        assertThat(Disk.list(node.path(id, "alloc/logs"), "main.stdout.*"))
                .extracting(Path::getFileName)
                .map(Path::toString)
                .containsExactlyInAnyOrder("main.stdout.2", "main.stdout.3");
        var reader = new LogReader(new LogFiles(node.handle(id).files(), "main", LogFiles.Output.STDOUT), 0, false);
        var read = new StringBuilder();
        for (var frame = reader.next(); frame.isPresent(); frame = reader.next()) {
            read.append(new String(frame.get().data(), StandardCharsets.UTF_8));
        }
        String all = IntStream.rangeClosed(1, 500_000).mapToObj(i -> i + "\n").collect(Collectors.joining());
        assertThat(all.endsWith("\n" + read)).isTrue();
        assertThat(node.file(id, "alloc/logs/main.stdout.2"))
                .hasSizeBetween(960 << 10, 1 << 20)
                .endsWith("\n");
    }

    @Test
    void aLineThatIsLongerThanALogFileIsSplitAtTheLimit() throws IOException {
        String script = "head -c 1500000 /dev/zero | tr '\\0' x; echo; echo next";
        AllocId id = node.startAgent().run(batch(shell("main", script, "logs { max_file_size = 1 }")));

        node.await(id, ClientStatus.COMPLETE);
        assertThat(node.path(id, "alloc/logs/main.stdout.0")).hasSize(1 << 20);
        assertThat(node.path(id, "alloc/logs/main.stdout.1")).hasSize(1_500_000 - (1 << 20) + "\nnext\n".length());
    }

    @Test
    void aStatusIsSentAgainUntilItIsCommitted() throws IOException {
        node.losses.set(4);
        AllocId id = node.startAgent().run(batch(shell("main", "true")));

        node.await(id, ClientStatus.COMPLETE);
        assertThat(node.losses.get()).isNegative();
    }

    @Test
    void aCommandRunsBesideTheTask() throws Exception {
        AllocId id = ready(service(shell("main", LOOP)));

        assertThat(node.exec(id, "main", "read line; echo $line $NOMAD_TASK_NAME; echo trouble >&2; exit 5"))
                .isEqualTo("input main\ntrouble\n5");
        assertThat(node.handle(id).runs().get("main").usage().residentBytes()).isPositive();
    }

    @Test
    void onlyTheNewestEndedAllocationsKeepTheirFiles() throws Exception {
        AllocId live = ready(service(shell("main", LOOP)));
        AllocId older = node.await(node.run(batch(shell("main", "true"))), ClientStatus.COMPLETE)
                .id();
        AllocId newer = node.await(node.run(batch(shell("main", "true"))), ClientStatus.COMPLETE)
                .id();

        TestNode.eventually(
                () -> {
                    node.agent().collect(1);
                    return !Files.exists(node.path(older, ""));
                },
                () -> "the older one was kept");

        assertThat(node.path(newer, "")).exists();
        assertThat(node.path(live, "")).exists();
    }
}

package dev.caravan.agent.alloc;

import static dev.caravan.agent.Jobs.LOOP;
import static dev.caravan.agent.Jobs.hook;
import static dev.caravan.agent.Jobs.service;
import static dev.caravan.agent.Jobs.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Jobs;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.id.AllocId;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.Test;

class RestartStoriesTest extends Story {
    private static final List<String> RUNNING = List.of("proxy", "main", "worker");

    @Test
    void theRunningTasksRestartInTheOrderOfTheirLifecycle() throws IOException {
        AllocId id = start("");

        node.handle(id).restart("");

        awaitOrderedRestart(id);
        assertThat(node.task(id, "init").restarts()).isZero();
    }

    @Test
    void soDoAllTasks() throws IOException {
        AllocId id = start("");

        node.handle(id).restartAll();

        awaitOrderedRestart(id);
        assertThat(node.task(id, "init").restarts()).isOne();
    }

    @Test
    void soDoTheTasksBehindAFailingCheckOfTheGroup() throws IOException {
        int port = Jobs.freePort();
        AllocId id;
        try (var _ = new ServerSocket(port, 50, InetAddress.getLoopbackAddress())) {
            id = start("""
                    restart { delay = "1ms" }
                    network {
                      port "tcp" { static = %d }
                    }
                    service {
                      name     = "shop"
                      provider = "nomad"
                      port     = "tcp"
                      check {
                        type     = "tcp"
                        interval = "1s"
                        timeout  = "1s"
                        check_restart {
                          limit = 2
                          grace = "0s"
                        }
                      }
                    }""".formatted(port));
        }

        awaitOrderedRestart(id);
        assertThat(node.events(id, "proxy")).anyMatch(it -> it.startsWith("Restart Signaled: healthcheck"));
    }

    /** Left to themselves, the tasks would exit in the opposite order. */
    private AllocId start(String ofGroup) throws IOException {
        AllocId id = ready(service(
                ofGroup,
                shell("init", "true", hook("prestart", false)),
                exitingAfter("proxy", "0", hook("prestart", true)),
                exitingAfter("main", "0.4", "leader = true"),
                exitingAfter("worker", "0.2", "")));
        RUNNING.forEach(task -> node.awaitLog(id, task, "ready"));
        return id;
    }

    private static String exitingAfter(String task, String seconds, String more) {
        String note = "echo " + task + " >> $NOMAD_ALLOC_DIR/data/exits";
        return shell(task, "trap 'sleep " + seconds + "; " + note + "; exit' INT; " + LOOP, more);
    }

    private void awaitOrderedRestart(AllocId id) {
        Allocation restarted = node.await(
                id,
                it -> RUNNING.stream()
                        .map(it.taskStates()::get)
                        .allMatch(task ->
                                task != null && task.restarts() > 0 && task.state() == TaskState.Phase.RUNNING));
        assertThat(node.file(id, "alloc/data/exits").lines()).startsWith("main", "worker", "proxy");
        assertThat(restarted.taskStates().get("proxy").startedAt())
                .isBefore(restarted.taskStates().get("main").startedAt())
                .isBefore(restarted.taskStates().get("worker").startedAt());
    }
}

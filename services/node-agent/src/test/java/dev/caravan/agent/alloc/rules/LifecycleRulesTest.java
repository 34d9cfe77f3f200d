package dev.caravan.agent.alloc.rules;

import static dev.caravan.agent.Jobs.hook;
import static dev.caravan.agent.Jobs.service;
import static dev.caravan.agent.Jobs.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.job.Task;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LifecycleRulesTest {
    private static final TaskState RUNNING =
            TaskState.PENDING.withState(TaskState.Phase.RUNNING).withStartedAt(Instant.EPOCH);
    private static final TaskState DONE = RUNNING.withState(TaskState.Phase.DEAD);

    private final List<Task> tasks = service(
                    shell("init", "", hook("prestart", false)),
                    shell("proxy", "", hook("prestart", true)),
                    shell("web", "", "leader = true"),
                    shell("worker", ""),
                    shell("announce", "", hook("poststart", false)),
                    shell("tidy", "", hook("poststop", false)))
            .taskGroups()
            .getFirst()
            .tasks();

    private List<String> startable(Map<String, TaskState> states) {
        return tasks.stream()
                .filter(task -> !states.containsKey(task.name()))
                .filter(new LifecycleRules(tasks, states, Set.of())::mayStart)
                .map(Task::name)
                .toList();
    }

    @Test
    void eachStageWaitsForTheOneBefore() {
        assertThat(startable(Map.of())).containsExactly("init", "proxy");
        assertThat(startable(Map.of("init", RUNNING, "proxy", RUNNING))).isEmpty();
        assertThat(startable(Map.of("init", DONE, "proxy", RUNNING))).containsExactly("web", "worker");
        assertThat(startable(Map.of("init", DONE, "proxy", RUNNING, "web", RUNNING)))
                .containsExactly("worker");
        assertThat(startable(Map.of("init", DONE, "proxy", RUNNING, "web", RUNNING, "worker", RUNNING)))
                .containsExactly("announce");
        assertThat(startable(Map.of("init", DONE, "proxy", DONE, "web", DONE, "worker", DONE, "announce", DONE)))
                .containsExactly("tidy");
    }

    @Test
    void aFailedPrestartStartsNothingAndEndsTheGroup() {
        var states = Map.of("init", DONE.withFailed(true), "proxy", RUNNING);

        assertThat(startable(states)).isEmpty();
        assertThat(new LifecycleRules(tasks, states, Set.of()).ending())
                .map(LifecycleRules.Ending::message)
                .contains("Task's sibling \"init\" failed");
    }

    @Test
    void onlyTheLeadersEndEndsTheGroupEarly() {
        assertThat(new LifecycleRules(tasks, Map.of("web", RUNNING, "worker", DONE), Set.of()).ending())
                .isEmpty();
        assertThat(new LifecycleRules(tasks, Map.of("web", DONE, "worker", RUNNING), Set.of()).ending())
                .isPresent();
    }

    @Test
    void theLeaderStopsFirstAndSidecarsLast() {
        assertThat(new LifecycleRules(tasks, Map.of(), Set.of())
                        .stopOrder().stream()
                                .map(wave -> wave.stream().map(Task::name).toList()))
                .containsExactly(List.of("web"), List.of("init", "worker", "announce"), List.of("proxy"));
    }
}

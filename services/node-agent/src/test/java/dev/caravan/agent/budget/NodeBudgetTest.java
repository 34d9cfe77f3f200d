package dev.caravan.agent.budget;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.agent.alloc.TestNode;
import dev.caravan.model.id.JobKey;
import java.util.ArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class NodeBudgetTest {
    private static final int MIB = 1 << 20;

    private final NodeBudget node = new NodeBudget();

    @Test
    void aTaskHasOneLimitForAllThatItKeeps() throws OverBudget {
        TaskBudget task = task("web");
        task.keep("a", 12 * MIB);

        assertThatThrownBy(() -> task.keep("b", 12 * MIB)).hasMessageContaining("limit of 20 MiB");
        task.keep("a", MIB);
        task.keep("b", 12 * MIB);
    }

    @Test
    void greedyJobsStayWithinTheBoundAndLeaveRoomForASmallOne() throws OverBudget {
        TaskBudget neighbour = task("neighbour");
        neighbour.keep("data", 10_000);
        var greedy = new ArrayList<TaskBudget>();
        var refusals = new ArrayList<String>();
        for (int i = 0; i < 50 * 200; i++) {
            TaskBudget task = task("greedy-" + i / 200);
            try {
                task.keep("data", MIB);
                greedy.add(task);
            } catch (OverBudget e) {
                refusals.add(e.reason());
            }
        }

        assertThat(greedy).hasSizeBetween(24, 47);
        assertThat(refusals).allMatch(it -> it.contains("of 48 MiB"));
        neighbour.keep("data", 100_000);
        task("newcomer").keep("data", 100_000);

        greedy.forEach(TaskBudget::close);
        task("greedy-0").keep("data", 20 * MIB);
    }

    @Test
    void anAnswerThatTasksShareIsPaidForOnce() throws OverBudget {
        var answer = new Object();
        for (int i = 0; i < 500; i++) {
            task("job-" + i % 50).keepShared("data", answer, 10 * MIB);
        }

        task("other").keep("data", 19 * MIB);
        assertThatThrownBy(() -> task("third").keep("data", 10 * MIB)).isInstanceOf(OverBudget.class);
    }

    @Test
    @Timeout(60)
    void smallWorkDoesNotWaitForLargeWorkNorForAnotherJobsDownloads() throws InterruptedException {
        try (var _ = task("greedy").awaitWork(100 * MIB)) {
            for (int i = 0; i < 8; i++) {
                var _ = task("greedy").awaitDownload();
            }
            var second = new FutureTask<>(() -> task("other").awaitWork(100 * MIB));
            Thread waiting = Thread.startVirtualThread(second);

            task("small").awaitWork(MIB).close();
            task("small").awaitDownload().close();

            TestNode.eventually(() -> waiting.getState() == Thread.State.WAITING, () -> "large work did not wait");
            waiting.interrupt();
            waiting.join();
        }
        task("other").awaitWork(100 * MIB).close();
    }

    private TaskBudget task(String job) {
        return node.forTask(new JobKey("default", job));
    }
}

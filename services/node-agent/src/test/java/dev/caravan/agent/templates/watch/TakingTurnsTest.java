package dev.caravan.agent.templates.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.templates.watch.BlockingQueryClient.Position;
import dev.caravan.agent.templates.watch.PollRound.Waiter;
import dev.caravan.template.query.TemplateQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A task with many queries costs Consul little, and holds up no other. */
@Timeout(60)
class TakingTurnsTest {
    private final List<String> asked = new ArrayList<>();
    private final Map<String, Long> indexes = new HashMap<>();

    @Test
    void aChangeElsewhereCostsTwoReadsWhateverTheKeysAndTokens() throws Exception {
        List<Waiter> waiters = IntStream.range(0, 3000)
                .mapToObj(i -> waiter("task" + i / 10, "app/" + i % 10))
                .toList();
        round(waiters);
        assertThat(asked).hasSize(2 + 10).allMatch(target -> target.contains("stale=true"));

        round(waiters);
        assertThat(asked).hasSize(1);

        indexes.put(asked.getFirst(), 2L);
        round(waiters);
        assertThat(asked).hasSize(2);
        assertThat(waiters).allMatch(waiter -> waiter.changed.getCount() == 1);
    }

    @Test
    void aSmallTaskIsCheckedInTheFirstRoundBesideALargeOne() throws Exception {
        var waiters = new ArrayList<Waiter>();
        IntStream.range(0, 1000).forEach(i -> waiters.add(waiter("large", "large/" + i)));
        Waiter small = waiter("small", "small/key");
        waiters.add(small);
        indexes.put(small.probes.own(), 2L);

        round(waiters);

        assertThat(small.changed.getCount()).isZero();
        assertThat(asked).hasSizeLessThan(140);
    }

    @Test
    void aJobWhoseRequestsHangLeavesConnectionsToOthers() throws Exception {
        var shares = new ConnectionShares("Consul", 2, 4, 8);
        var open = new Semaphore(0);
        var end = new CountDownLatch(1);
        for (int i = 0; i < 100; i++) {
            var owner = List.of(new QueryOwner("stuck", i % 10));
            Thread.startVirtualThread(new FutureTask<>(() -> shares.send(owner, () -> {
                open.release();
                end.await();
                return "late";
            })));
        }
        try {
            open.acquire(4);

            assertThat(shares.sendIfFree(List.of(new QueryOwner("other", "task")), () -> "answer"))
                    .contains("answer");
            assertThat(open.availablePermits()).isZero();
        } finally {
            end.countDown();
        }
    }

    private void round(List<Waiter> waiters) throws IOException, InterruptedException {
        asked.clear();
        new PollRound((target, _) -> {
                    asked.add(target);
                    return Optional.of(new Position(indexes.getOrDefault(target, 1L), false));
                })
                .run(waiters);
    }

    private static Waiter waiter(String task, String key) {
        return new Waiter(
                ChangeProbes.of(new TemplateQuery.Key(key, TemplateQuery.Scope.LOCAL)),
                "token of " + task,
                new Position(1, false),
                List.of(new QueryOwner("job", task)));
    }
}

package dev.caravan.api.plumbing.limits;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FairnessTest {
    private final List<String> started = new ArrayList<>();
    private final Deque<CompletableFuture<String>> running = new ArrayDeque<>();
    private final FairQueue queue = new FairQueue(1, Runnable::run);

    @Test
    void aLoneCallerGetsTheWholeLimitAndLeavesRoomForOthers() {
        var quota = new FairQuota(20_000);
        assertThat(Stream.of("ada", "bob", "cyd").map(caller -> takeAll(quota, caller)))
                .containsExactly(20_000, 4000, 800);
        quota.release("bob", 4000);
        quota.release("cyd", 800);
        quota.release("ada", 20_000);
        assertThat(takeAll(quota, "cyd")).isEqualTo(20_000);
    }

    @Test
    void sharedContentIsPaidForOnceAndByWhoeverKeepsIt() {
        var budget = new SendBudget(100);
        var shared = new Object();
        Runnable quick = budget.hold("quick", shared, 100).orElseThrow();
        Runnable slow = budget.hold("slow", shared, 100).orElseThrow();
        assertThat(budget.hold("quick", new Object(), 10)).isEmpty();

        quick.run();
        assertThat(budget.hold("slow", new Object(), 10)).isEmpty();
        budget.hold("quick", new Object(), 10).orElseThrow().run();
        slow.run();
        assertThat(budget.hold("slow", new Object(), 100)).isPresent();
    }

    @Test
    void callersAndTheirLanesTakeTurns() {
        Stream.of("ada x 0", "ada x 1", "ada x 2", "ada x 3", "ada y 4", "bob x 5")
                .forEach(it -> {
                    var _ = submit(it);
                });
        finishAll();
        assertThat(started).containsExactly("0", "1", "5", "4", "2", "3");
    }

    @Test
    void thoseWhoWaitShareARunButNeverOneThatHasBegun() {
        var early = submit("ada x same");
        var late = List.of(submit("ada x same"), submit("bob y same"));
        submit("cyd x abandoned").cancel(false);
        finishAll();

        assertThat(started).containsExactly("same", "same");
        assertThat(early).isCompletedWithValue("run 1");
        assertThat(late).allSatisfy(it -> assertThat(it).isCompletedWithValue("run 2"));
    }

    @Test
    void workThatThrowsFreesItsSlot() {
        CompletableFuture<String> failed = queue.submit("ada", "x", "bad", () -> {
            throw new IllegalStateException();
        });
        var next = submit("ada x good");
        finishAll();
        assertThat(failed).isCompletedExceptionally();
        assertThat(next).isCompletedWithValue("run 1");
    }

    private CompletableFuture<String> submit(String callerLaneAndKey) {
        String[] words = callerLaneAndKey.split(" ", -1);
        return queue.submit(words[0], words[1], words[2], () -> {
            started.add(words[2]);
            running.add(new CompletableFuture<>());
            return running.getLast();
        });
    }

    private void finishAll() {
        while (!running.isEmpty()) {
            assertThat(running).hasSize(1);
            running.remove().complete("run " + started.size());
        }
    }

    private static int takeAll(FairQuota quota, String caller) {
        int taken = 0;
        while (quota.take(caller, 1)) {
            taken++;
        }
        return taken;
    }
}

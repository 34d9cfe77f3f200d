package dev.caravan.api.store;

import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.State;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The replica state is this process's copy of the cluster, with its latest commits and the readers that wait for more. */
public final class ReplicaState {
    /** Readers that lag by more go to the outbox. The limit counts changes, to bound memory. */
    private static final int RECENT_CHANGES = 4096;

    private record Waiter(Watch watch, long index, CompletableFuture<State> woken) {}

    private final Map<Watch.Key, Set<Waiter>> waiters = new HashMap<>();
    private final Deque<Commit> recent = new ArrayDeque<>();
    private int recentChanges;
    private @Nullable Unavailable closed;
    private volatile State state = State.empty("", "", 0);

    public State state() {
        return state;
    }

    /** Completes once the watch's index is above {@code index}. Cancel or complete it to stop waiting. */
    public synchronized CompletableFuture<State> await(Watch watch, long index) {
        if (closed != null) {
            return CompletableFuture.failedFuture(closed);
        }
        if (watch.indexIn(state) > index) {
            return CompletableFuture.completedFuture(state);
        }
        var waiter = new Waiter(watch, index, new CompletableFuture<>());
        watch.keys()
                .forEach(key ->
                        waiters.computeIfAbsent(key, _ -> new HashSet<>()).add(waiter));
        var _ = waiter.woken().whenComplete((_, _) -> forget(waiter));
        return waiter.woken();
    }

    /** The commits after {@code index}, unless some of them are no longer in memory. */
    public synchronized Optional<List<Commit>> recentAfter(long index) {
        long behind = Math.max(0, state.index() - index);
        return behind > recent.size()
                ? Optional.empty()
                : Optional.of(recent.reversed().stream().limit(behind).toList().reversed());
    }

    /** @param next the state after {@code commit}, which is durable */
    public void advance(State next, Commit commit) {
        var touched = new HashSet<Waiter>();
        Set<Watch.Key> keys = Watch.touchedBy(commit);
        synchronized (this) {
            state = next;
            recent.add(commit);
            recentChanges += commit.changes().size();
            while (recentChanges > RECENT_CHANGES && recent.size() > 1) {
                recentChanges -= recent.removeFirst().changes().size();
            }
            keys.forEach(key -> touched.addAll(waiters.getOrDefault(key, Set.of())));
        }
        touched.stream()
                .filter(it -> it.watch().indexIn(next) > it.index())
                .forEach(it -> it.woken().complete(next));
    }

    /** Starts again from a state that was read whole. Every waiter wakes, since anything may have changed. */
    public void reset(State loaded) {
        List<Waiter> all;
        synchronized (this) {
            state = loaded;
            recent.clear();
            recentChanges = 0;
            all = waiters.values().stream().flatMap(Set::stream).toList();
        }
        all.forEach(waiter -> waiter.woken().complete(loaded));
    }

    /** The state will never change again, so those who wait for that are told why. */
    void close(Unavailable reason) {
        List<Waiter> all;
        synchronized (this) {
            closed = reason;
            all = waiters.values().stream().flatMap(Set::stream).toList();
        }
        all.forEach(waiter -> waiter.woken().completeExceptionally(reason));
    }

    private synchronized void forget(Waiter waiter) {
        for (Watch.Key key : waiter.watch().keys()) {
            waiters.computeIfPresent(key, (_, set) -> set.remove(waiter) && set.isEmpty() ? null : set);
        }
    }
}

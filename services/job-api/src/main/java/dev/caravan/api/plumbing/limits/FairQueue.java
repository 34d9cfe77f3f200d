package dev.caravan.api.plumbing.limits;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A fair queue runs a few pieces of work at a time. Callers take turns, and so do the lanes of one caller. All who wait
 * with the same key share one run, which begins after each of them has asked, and so is never too old for any.
 */
public final class FairQueue {
    private record Ticket(
            String caller,
            String lane,
            Object key,
            Supplier<? extends CompletionStage<?>> work,
            CompletableFuture<Object> answer) {}

    private final SequencedMap<String, SequencedMap<String, SequencedSet<Ticket>>> byCaller = new LinkedHashMap<>();
    private final Map<Object, Set<Ticket>> byKey = new HashMap<>();
    private final Executor executor;
    private int freeSlots;

    public FairQueue(int slots, Executor executor) {
        this.freeSlots = slots;
        this.executor = executor;
    }

    /**
     * Cancel the result to leave the queue.
     *
     * @param key equal only for work that gives the same result
     */
    @SuppressWarnings("unchecked") // Equal keys mean the same work, and so the same type.
    public <T> CompletableFuture<T> submit(String caller, String lane, Object key, Supplier<CompletionStage<T>> work) {
        var ticket = new Ticket(caller, lane, key, work, new CompletableFuture<>());
        synchronized (this) {
            byCaller.computeIfAbsent(caller, _ -> new LinkedHashMap<>())
                    .computeIfAbsent(lane, _ -> new LinkedHashSet<>())
                    .add(ticket);
            byKey.computeIfAbsent(key, _ -> new LinkedHashSet<>()).add(ticket);
        }
        var _ = ticket.answer.whenComplete((_, _) -> remove(ticket));
        startNext();
        return (CompletableFuture<T>) ticket.answer;
    }

    private void startNext() {
        List<Ticket> sharing = takeNext();
        if (sharing.isEmpty()) {
            return;
        }
        var _ = CompletableFuture.supplyAsync(sharing.getFirst().work, executor)
                .thenCompose(started -> started.<Object>thenApply(result -> result))
                .whenComplete((result, failure) -> finish(sharing, result, failure));
    }

    private void finish(List<Ticket> sharing, @Nullable Object result, @Nullable Throwable failure) {
        for (Ticket ticket : sharing) {
            if (failure == null) {
                ticket.answer.complete(result);
            } else {
                ticket.answer.completeExceptionally(failure);
            }
        }
        synchronized (this) {
            freeSlots++;
        }
        startNext();
    }

    private synchronized List<Ticket> takeNext() {
        if (freeSlots == 0 || byCaller.isEmpty()) {
            return List.of();
        }
        freeSlots--;
        Ticket first = rotate(rotate(byCaller)).getFirst();
        List<Ticket> sharing = List.copyOf(byKey.getOrDefault(first.key, Set.of()));
        sharing.forEach(this::remove);
        return sharing;
    }

    /** Gives the first value, and moves it to the end. */
    private static <V> V rotate(SequencedMap<String, V> turns) {
        Map.Entry<String, V> first = turns.firstEntry();
        turns.putLast(first.getKey(), first.getValue());
        return first.getValue();
    }

    private synchronized void remove(Ticket ticket) {
        byKey.computeIfPresent(ticket.key, (_, same) -> same.remove(ticket) && same.isEmpty() ? null : same);
        byCaller.computeIfPresent(ticket.caller, (_, lanes) -> {
            lanes.computeIfPresent(ticket.lane, (_, lane) -> lane.remove(ticket) && lane.isEmpty() ? null : lane);
            return lanes.isEmpty() ? null : lanes;
        });
    }
}

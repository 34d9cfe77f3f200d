package dev.caravan.api.store;

import dev.caravan.model.id.JobKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.concurrent.CompletableFuture;

/** The write queue holds the writes that wait for a transaction. No timer makes a batch: it is whatever arrived during the one before. */
public final class WriteQueue {
    static final int MAX_WAITING = 10_000;
    private static final int MAX_BATCH = 256;

    private final Deque<WriteBatch.Pending<?>> waiting = new ArrayDeque<>();

    public synchronized <R> CompletableFuture<Write.Done<R>> add(Write<R> write) {
        if (waiting.size() >= MAX_WAITING) {
            return CompletableFuture.failedFuture(
                    new Unavailable(MAX_WAITING + " writes are waiting already; nothing was stored"));
        }
        var pending = new WriteBatch.Pending<>(write);
        waiting.add(pending);
        return pending.answer;
    }

    public synchronized boolean isEmpty() {
        return waiting.isEmpty();
    }

    public synchronized WriteBatch take() {
        var taken = new ArrayList<WriteBatch.Pending<?>>();
        var jobs = new HashSet<JobKey>();
        while (!waiting.isEmpty() && taken.size() < MAX_BATCH) {
            JobKey job = waiting.getFirst().write.job();
            if (job != null && !jobs.add(job)) {
                break;
            }
            taken.add(waiting.removeFirst());
        }
        return new WriteBatch(taken);
    }
}

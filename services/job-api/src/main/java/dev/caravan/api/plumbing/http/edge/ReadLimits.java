package dev.caravan.api.plumbing.http.edge;

import dev.caravan.api.plumbing.http.ReplyBody;
import dev.caravan.api.plumbing.limits.FairQueue;
import dev.caravan.api.plumbing.limits.SendBudget;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** These limits bound the threads, database connections and memory that all of a replica's readers use together. */
@Singleton
public class ReadLimits {
    private final FairQueue memory = new FairQueue(
            Math.clamp(Runtime.getRuntime().availableProcessors(), 2, 4), Infrastructure.getDefaultWorkerPool());

    // These two leave connections of the pool, whose size is in application.properties, to the writes.
    private final FairQueue database = new FairQueue(3, Infrastructure.getDefaultWorkerPool());
    private final FairQueue outbox = new FairQueue(1, Infrastructure.getDefaultWorkerPool());

    private final SendBudget sending = new SendBudget(ReplyBody.MAX_BYTES);

    /** Runs work that needs only the state, off the event loop. Those who wait with equal keys share it. */
    public <T> Uni<T> fromMemory(Query query, Object key, Supplier<Uni<T>> work) {
        return inTurn(memory, query, key, work);
    }

    /** Work that may wait for PostgreSQL has a queue of its own, so that other reads go on while that is away. */
    public <T> Uni<T> fromDatabase(Query query, Object key, Supplier<Uni<T>> work) {
        return inTurn(database, query, key, work);
    }

    /** Runs work that may wait for PostgreSQL, and that nobody shares. */
    public <T> Uni<T> fromDatabase(Query query, Supplier<Uni<T>> work) {
        return fromDatabase(query, new Object(), work);
    }

    /** Runs the reading of old commits for a stream that is catching up. */
    public <T> Uni<T> fromOutbox(Query query, Object key, Supplier<Uni<T>> work) {
        return inTurn(outbox, query, key, work);
    }

    /** See {@link SendBudget#hold}. There is always room for what is small, since the requests are counted. */
    public Optional<Runnable> hold(Query query, Object content, long bytes) {
        return bytes <= ReplyBody.PIECE ? Optional.of(() -> {}) : sending.hold(query.callerKey(), content, bytes);
    }

    private static <T> Uni<T> inTurn(FairQueue queue, Query query, Object key, Supplier<Uni<T>> work) {
        return Uni.createFrom().deferred(() -> {
            CompletableFuture<T> turn = queue.submit(
                    query.callerKey(), query.path(), key, () -> work.get().subscribeAsCompletionStage());
            return Uni.createFrom().completionStage(turn).onCancellation().invoke(() -> turn.cancel(false));
        });
    }
}

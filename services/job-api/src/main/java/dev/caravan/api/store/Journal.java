package dev.caravan.api.store;

import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.State;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The journal is the database as the commit protocol uses it. A call fails with {@link Unavailable} if the database
 * fails, and with any other exception as it was thrown.
 */
public interface Journal {
    /** The head says how far the database has come, and since when its server has run. */
    record Head(String timeline, long index, Instant serverStart) {}

    CompletableFuture<Head> head();

    /**
     * Locks the head, asks for a decision at it, and makes that durable. After a failure the outcome is unknown, and
     * {@code decide} may still be called.
     */
    CompletableFuture<WriteBatch.Decision> commit(Function<Head, CompletableFuture<WriteBatch.Decision>> decide);

    /** The first few commits after {@code index} that the outbox holds. The very next one may have been trimmed. */
    CompletableFuture<List<Commit>> commitsAfter(long index);

    /** Empty if the outbox does not hold that commit. */
    CompletableFuture<Optional<Instant>> committedAt(long index);

    /** Reads the whole state. It first starts a new timeline if the database was restored or is on the ended one. */
    CompletableFuture<State> load(String endedTimeline);
}

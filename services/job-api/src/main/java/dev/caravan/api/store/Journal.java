package dev.caravan.api.store;

import dev.caravan.events.trust.Position;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.State;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The journal is the database as the commit protocol uses it. A call fails with {@link Unavailable} if the database
 * fails, and with any other exception as it was thrown.
 */
public interface Journal {
    /** The head says how far the database has come, and in which {@linkplain Position#run run} of its server. */
    record Head(String timeline, long index, long run) {}

    /** These two were read together. */
    record Loaded(State state, Lineage lineage) {}

    CompletableFuture<Head> head();

    /**
     * Locks the head, asks for a decision at it, and makes that durable. After a failure the outcome is unknown, and
     * {@code decide} may still be called.
     */
    CompletableFuture<WriteBatch.Decision> commit(Function<Head, CompletableFuture<WriteBatch.Decision>> decide);

    /** The first few commits after {@code index} that the outbox holds. The very next one may have been trimmed. */
    CompletableFuture<List<Commit>> commitsAfter(long index);

    /** Records the server's present run, and with it the end of the one before, unless some replica has done so. */
    CompletableFuture<Lineage> enterRun();

    /**
     * Enters the present run and reads the whole state. It first starts a new timeline if the database was restored or
     * is on the ended one. That gets a generation above the ended one's.
     */
    CompletableFuture<Loaded> load(Position ended);
}

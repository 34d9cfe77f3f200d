package dev.caravan.api.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.caravan.events.trust.Position;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A scripted journal answers at once, as a story has set it up, and notes each call. */
public final class ScriptedJournal implements Journal {
    final List<String> calls = new ArrayList<>();
    long index;

    /** The outbox fails while it is empty. */
    List<Commit> outbox = List.of();

    RuntimeException outboxFailure = Unavailable.database();

    @Nullable
    RuntimeException loadFailure;

    /** While this is set, a transaction times out before it has the lock, and is kept in {@link #late}. */
    boolean timesOut;

    final List<Function<Head, CompletableFuture<WriteBatch.Decision>>> late = new ArrayList<>();

    @Override
    public CompletableFuture<Head> head() {
        calls.add("head");
        return completedFuture(new Head("timeline", index, 1));
    }

    @Override
    public CompletableFuture<WriteBatch.Decision> commit(
            Function<Head, CompletableFuture<WriteBatch.Decision>> decide) {
        calls.add("commit");
        if (timesOut) {
            late.add(decide);
            return failedFuture(Unavailable.database());
        }
        return decide.apply(new Head("timeline", index, 1)).thenApply(decision -> {
            index = decision.state().index();
            return decision;
        });
    }

    @Override
    public CompletableFuture<List<Commit>> commitsAfter(long after) {
        calls.add("outbox");
        return outbox.isEmpty() ? failedFuture(outboxFailure) : completedFuture(outbox);
    }

    @Override
    public CompletableFuture<Lineage> enterRun() {
        calls.add("run");
        return completedFuture(lineage());
    }

    @Override
    public CompletableFuture<Loaded> load(Position ended) {
        calls.add("load");
        return loadFailure == null
                ? completedFuture(new Loaded(State.empty("cluster", "timeline", index), lineage()))
                : failedFuture(loadFailure);
    }

    private Lineage lineage() {
        return new Lineage(new Position("timeline", 1, 1, index), Map.of());
    }
}

package dev.caravan.api.store;

import dev.caravan.ledger.Ledger;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import dev.caravan.model.id.SpecHash;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A write batch holds the writes that share one transaction. Each is decided by itself, and answered once it is durable. */
public final class WriteBatch {
    /** A pending write has a caller who waits for its answer. */
    static final class Pending<R> {
        final Write<R> write;
        final CompletableFuture<Write.Done<R>> answer = new CompletableFuture<>();

        Pending(Write<R> write) {
            this.write = write;
        }
    }

    /** @param commit null if nothing changed */
    public record Decision(State state, @Nullable Commit commit, Collection<Blob> blobs) {}

    private final List<Pending<?>> writes;
    private final List<Consumer<Long>> answers = new ArrayList<>();

    WriteBatch(List<Pending<?>> writes) {
        this.writes = writes;
    }

    boolean isEmpty() {
        return writes.isEmpty();
    }

    public Decision decide(State state, Instant now, RandomGenerator random) {
        var draft = new Draft(state, now, random);
        var blobs = new HashMap<SpecHash, Blob>();
        Ledger.found(draft);
        for (Pending<?> pending : writes) {
            if (attempt(draft, pending)) {
                pending.write.blobs().forEach(blob -> blobs.put(blob.hash(), blob));
            }
        }
        Commit commit = Ledger.finish(draft).orElse(null);
        return commit == null
                ? new Decision(state, null, List.of())
                : new Decision(draft.state(), commit, blobs.values());
    }

    /** Refusals wait for this too: they may rest on an earlier write of the same batch. */
    public void succeed(long index) {
        answers.forEach(answer -> answer.accept(index));
    }

    public void fail(RuntimeException cause) {
        writes.forEach(pending -> pending.answer.completeExceptionally(cause));
    }

    private <R> boolean attempt(Draft draft, Pending<R> pending) {
        try {
            R value = draft.attempt(pending.write.rule());
            answers.add(index -> pending.answer.complete(new Write.Done<>(value, index)));
            return true;
        } catch (RuntimeException refusal) {
            answers.add(_ -> pending.answer.completeExceptionally(refusal));
            return false;
        }
    }
}

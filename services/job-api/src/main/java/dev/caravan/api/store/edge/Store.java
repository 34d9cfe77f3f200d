package dev.caravan.api.store.edge;

import dev.caravan.api.store.Batch;
import dev.caravan.api.store.Replica;
import dev.caravan.api.store.Unavailable;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.WriteQueue;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The way to read and change the cluster. Reads come from this replica's memory. A write is answered once its commit is
 * durable, and only then shows in that memory.
 *
 * <p>The replica changes in turns, one at a time, on the store's event loop. A turn first catches up with what other
 * replicas have committed, then commits the waiting writes.
 */
@Singleton
public class Store {
    private final Replica replica = new Replica();
    private final WriteQueue queue = new WriteQueue();
    private final RandomGenerator random = new SecureRandom();
    private final AtomicBoolean turning = new AtomicBoolean();
    private final AtomicReference<Optional<CompletableFuture<Boolean>>> nextSync =
            new AtomicReference<>(Optional.empty());
    private final AtomicLong expected = new AtomicLong();
    private final AtomicBoolean outdated = new AtomicBoolean();
    private final Database database;
    private final Journal journal;
    private final StateLoader loader;
    private final Outbox outbox;
    private final Blobs blobs;

    Store(Database database, Journal journal, StateLoader loader, Outbox outbox, Blobs blobs) {
        this.database = database;
        this.journal = journal;
        this.loader = loader;
        this.outbox = outbox;
        this.blobs = blobs;
    }

    /** The empty write founds a new cluster. */
    void open(@Observes @Priority(1) StartupEvent started) {
        load().await().indefinitely();
        commit(Write.of(Draft::index)).await().indefinitely();
    }

    public State state() {
        return replica.state();
    }

    /** Fails with the rule's {@link Refusal}, or with {@link Unavailable}. Once called, it cannot be withdrawn. */
    public <R> Uni<Write.Done<R>> commit(Write<R> write) {
        CompletableFuture<Write.Done<R>> answer = queue.add(write);
        wake();
        return Uni.createFrom().completionStage(answer);
    }

    /**
     * Catches up with all that any replica had acknowledged when this was called. Concurrent callers share one question
     * to the database. False if that could not be reached, so that the state may be behind.
     */
    public Uni<Boolean> sync() {
        CompletableFuture<Boolean> shared = nextSync.updateAndGet(
                        next -> next.or(() -> Optional.of(new CompletableFuture<>())))
                .orElseThrow();
        wake();
        return Uni.createFrom().completionStage(shared.copy());
    }

    /** The state once the watch's index is above {@code index}, or as it is after {@code patience}. */
    public Uni<State> await(Watch watch, long index, Duration patience) {
        CompletableFuture<State> woken = replica.await(watch, index);
        Uni<State> waiting = Uni.createFrom().completionStage(woken);
        return woken.isDone()
                ? waiting
                : waiting.onCancellation()
                        .invoke(() -> woken.cancel(false))
                        .ifNoItem()
                        .after(patience)
                        .recoverWithItem(replica::state);
    }

    /** The next retained commits after {@code index}, in order; empty if there are none yet. */
    public Uni<List<Commit>> commitsAfter(long index) {
        return replica.recentAfter(index).map(Uni.createFrom()::item).orElseGet(() -> outbox.after(index));
    }

    /** Some replica has committed {@code index}. If it was this one, the turn in progress is about to show it. */
    void expect(long index) {
        expected.accumulateAndGet(index, Math::max);
        if (index > replica.state().index()) {
            wake();
        }
    }

    private void wake() {
        if (turning.compareAndSet(false, true)) {
            database.execute(this::turn);
        }
    }

    private void turn() {
        Optional<CompletableFuture<Boolean>> readers = nextSync.getAndSet(Optional.empty());
        expected.set(0);
        Uni<?> loaded = outdated.get() ? load() : Uni.createFrom().voidItem();
        Batch batch = queue.isEmpty() ? null : queue.take();
        loaded.chain(() -> batch == null ? journal.head().chain(this::catchUp) : commitBatch(batch))
                .onFailure()
                .invoke(() -> fail(batch))
                .subscribe()
                .with(_ -> endTurn(readers, true), _ -> endTurn(readers, false));
    }

    private void endTurn(Optional<CompletableFuture<Boolean>> readers, boolean current) {
        readers.ifPresent(waiting -> waiting.complete(current));
        turning.set(false);
        if (!queue.isEmpty()
                || nextSync.get().isPresent()
                || expected.get() > replica.state().index()) {
            wake();
        }
    }

    private Uni<?> commitBatch(Batch batch) {
        return journal.commit(head -> catchUp(head).map(state -> batch.decide(state, Instant.now(), random)))
                .invoke(decision -> {
                    Commit commit = decision.commit();
                    if (commit != null) {
                        decision.blobs().forEach(blobs::remember);
                        replica.advance(decision.state(), commit);
                    }
                    batch.succeed(decision.state().index());
                });
    }

    /** A connection lost during COMMIT leaves the outcome unknown. If it did commit, the next turn finds that. */
    private static void fail(@Nullable Batch batch) {
        if (batch != null) {
            batch.fail(new Unavailable(
                    "PostgreSQL is not available, so the write is not confirmed; it is safe to send it again"));
        }
    }

    private Uni<State> load() {
        return loader.load(replica.state()).invoke(replica::reset).invoke(() -> outdated.set(false));
    }

    private Uni<State> catchUp(Journal.Head head) {
        State state = replica.state();
        if (head.isAt(state)) {
            return Uni.createFrom().item(state);
        }
        if (head.index() < state.index() || !head.timeline().equals(state.timeline())) {
            return reload();
        }
        return outbox.after(state.index()).chain(commits -> {
            if (commits.isEmpty() || commits.getFirst().index() != state.index() + 1) {
                return reload();
            }
            commits.stream()
                    .filter(commit -> commit.index() <= head.index())
                    .forEach(commit -> replica.advance(replica.state().after(commit), commit));
            return catchUp(head);
        });
    }

    /**
     * The load may have to write the counter row, which this turn may hold. So the turn fails, and the load takes a turn
     * of its own.
     */
    private Uni<State> reload() {
        outdated.set(true);
        expected.set(Long.MAX_VALUE);
        return Uni.createFrom().failure(new Unavailable("the database was restored or has moved far ahead"));
    }
}

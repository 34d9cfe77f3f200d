package dev.caravan.api.store.edge;

import dev.caravan.api.store.Committer;
import dev.caravan.api.store.Unavailable;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.Write;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The store is the features' way to read and change the cluster. It runs the {@link Committer} on PostgreSQL. */
@Singleton
public class Store {
    private final Committer committer;

    Store(Database database, PostgresJournal journal) {
        committer = new Committer(
                journal,
                database,
                InstantSource.system(),
                new SecureRandom(),
                System.getLogger(Committer.class.getName()));
    }

    /** The empty write loads the state, and founds a new cluster. */
    void open(@Observes @Priority(1) StartupEvent started) {
        try {
            commit(Write.of(Draft::index)).await().indefinitely();
        } catch (Unavailable e) {
            // Quarkus prints this kind of exception without a stack trace.
            throw committer.isTooOld() ? new ConfigurationException(e.getMessage()) : e;
        }
    }

    public Committer committer() {
        return committer;
    }

    public State state() {
        return committer.replica().state();
    }

    /** See {@link Committer#commit}. */
    public <R> Uni<Write.Done<R>> commit(Write<R> write) {
        return Uni.createFrom().completionStage(committer.commit(write));
    }

    /** See {@link Committer#sync}. */
    public Uni<Boolean> sync() {
        return Uni.createFrom().completionStage(committer.sync());
    }

    /** The state after a sync, for a caller that must not act on an older one. */
    public Uni<State> confirmedState() {
        return sync().map(current -> {
            if (!current) {
                throw Unavailable.database();
            }
            return state();
        });
    }

    /** The state once the watch's index is above {@code index}, or as it is after the timeout. */
    public Uni<State> await(Watch watch, long index, Duration timeout) {
        CompletableFuture<State> woken = committer.replica().await(watch, index);
        Uni<State> waiting = Uni.createFrom().completionStage(woken);
        return woken.isDone()
                ? waiting
                : waiting.onCancellation()
                        .invoke(() -> woken.cancel(false))
                        .ifNoItem()
                        .after(timeout)
                        .recoverWithItem(this::state);
    }

    /** The next retained commits after {@code index}, in order; empty if there are none yet. */
    public Uni<List<Commit>> commitsAfter(long index) {
        return Uni.createFrom().completionStage(committer.commitsAfter(index));
    }
}

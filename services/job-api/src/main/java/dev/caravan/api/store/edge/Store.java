package dev.caravan.api.store.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.store.Committer;
import dev.caravan.api.store.ReceiptIssuer;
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
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** The store is the features' way to read and change the cluster. It runs the {@link Committer} on PostgreSQL. */
@Singleton
public class Store {
    private static final Duration RETRY = Duration.ofSeconds(1);
    /** A sync may be behind a commit that waits for a frozen server, and its caller must not wait as long. */
    private static final Duration SYNC_TIMEOUT = Duration.ofSeconds(4);

    private final Database database;
    private final Committer committer;
    private final ReceiptIssuer receipts;

    Store(Database database, PostgresJournal journal, JobApiConfig settings) {
        this.database = database;
        committer = new Committer(
                journal,
                database,
                InstantSource.system(),
                new SecureRandom(),
                System.getLogger(Committer.class.getName()));
        receipts = new ReceiptIssuer(committer, settings.token().orElse(""));
    }

    /** Waits for as long as PostgreSQL fails, with the cause in the log. The empty write loads the state, and founds a new cluster. */
    void open(@Observes @Priority(1) StartupEvent started, Flyway flyway, DatabaseConnections connections)
            throws InterruptedException {
        while (!migrates(flyway)) {
            Thread.sleep(RETRY);
        }
        connections.negotiate();
        while (!loads()) {
            Thread.sleep(RETRY);
        }
    }

    private boolean migrates(Flyway flyway) {
        try {
            flyway.migrate();
            return true;
        } catch (FlywayException e) {
            boolean fromServer = Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                    .anyMatch(SQLException.class::isInstance);
            if (fromServer && database.explain(e) instanceof Unavailable) {
                return false;
            }
            throw e;
        }
    }

    private boolean loads() {
        try {
            // The sync asks even a server that has been silent.
            committer.sync().exceptionally(_ -> false).join();
            commit(Write.of(Draft::index)).await().indefinitely();
            return true;
        } catch (Unavailable e) {
            if (e.isOfDatabase()) {
                return false;
            }
            // Quarkus prints this kind of exception without a stack trace.
            throw committer.isTooOld() ? new ConfigurationException(e.getMessage()) : e;
        }
    }

    public Committer committer() {
        return committer;
    }

    public ReceiptIssuer receipts() {
        return receipts;
    }

    /** See {@link ReceiptIssuer#check}. */
    public Uni<?> checkReceipts(Stream<String> shown) {
        return Uni.createFrom()
                .completionStage(receipts.check(shown))
                .ifNoItem()
                .after(SYNC_TIMEOUT)
                .failWith(committer::outage);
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
        return database.health().isSilent()
                ? Uni.createFrom().item(false)
                : Uni.createFrom()
                        .completionStage(committer.sync())
                        .ifNoItem()
                        .after(SYNC_TIMEOUT)
                        .recoverWithItem(false);
    }

    /** The state after a sync, for a caller that must not act on an older one. */
    public Uni<State> confirmedState() {
        return sync().map(current -> {
            if (!current) {
                throw committer.outage();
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

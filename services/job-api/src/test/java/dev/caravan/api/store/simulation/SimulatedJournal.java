package dev.caravan.api.store.simulation;

import dev.caravan.api.store.Journal;
import dev.caravan.api.store.Lineage;
import dev.caravan.api.store.Unavailable;
import dev.caravan.api.store.WriteBatch.Decision;
import dev.caravan.events.trust.Position;
import dev.caravan.ledger.state.Change;
import dev.caravan.ledger.state.Commit;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.format.TooOld;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The simulated journal stands for the edge's {@code PostgresJournal}, with its timeouts. */
final class SimulatedJournal implements Journal {
    private final SimulatedReplica replica;
    private final World world;
    private final SimulatedDatabase database;

    SimulatedJournal(SimulatedReplica replica, World world) {
        this.replica = replica;
        this.world = world;
        this.database = world.database();
    }

    @Override
    public CompletableFuture<Head> head() {
        return call(2_000, () -> {
            Head head = database.head();
            return world.has(PlantedBug.A_READ_TRUSTS_THE_REPLICAS_OWN_INDEX)
                    ? new Head(head.timeline(), replica.state().index(), head.run())
                    : head;
        });
    }

    @Override
    public CompletableFuture<Decision> commit(Function<Head, CompletableFuture<Decision>> decide) {
        var transaction = new Transaction(decide);
        transaction.connection.toServer(transaction.answer, () -> database.lock(transaction));
        return transaction.answer.exceptionallyCompose(failure -> {
            Decision decided = transaction.decided;
            return decided != null && world.has(PlantedBug.A_FAILED_COMMIT_COUNTS_AS_DONE)
                    ? CompletableFuture.completedFuture(decided)
                    : CompletableFuture.failedFuture(failure);
        });
    }

    @Override
    public CompletableFuture<List<Commit>> commitsAfter(long index) {
        return call(
                10_000,
                () -> database.commitsAfter(index).stream().map(this::decode).toList());
    }

    @Override
    public CompletableFuture<Lineage> enterRun() {
        return call(10_000, database::enterRun);
    }

    @Override
    public CompletableFuture<Loaded> load(Position ended) {
        return call(30_000, () -> {
            requireKnown(database.isAtNewFormat());
            return database.load(world.has(PlantedBug.A_LOAD_KEEPS_AN_ENDED_TIMELINE) ? Position.NONE : ended);
        });
    }

    private <T> CompletableFuture<T> call(long timeout, Supplier<T> onServer) {
        return new Connection(replica, world).call(timeout, onServer);
    }

    private Commit decode(Commit commit) {
        List<Change<?>> changes = commit.changes();
        requireKnown(changes.stream().anyMatch(it -> it.value() instanceof FormatLevel));
        if (world.has(PlantedBug.A_COMMIT_CANNOT_BE_DECODED)) {
            throw new IllegalArgumentException("no such kind");
        }
        return world.has(PlantedBug.THE_OUTBOX_DROPS_A_CHANGE)
                ? new Commit(commit.index(), changes.subList(0, 1), commit.outcomes(), commit.previousRevisions())
                : commit;
    }

    /** One build plays both releases, so this throws where the older one's codec would. */
    private void requireKnown(boolean newFormat) {
        if (newFormat && replica.isOld() && !world.has(PlantedBug.AN_OLD_REPLICA_READS_ANY_FORMAT)) {
            throw new TooOld("this process", FormatLevel.HIGHEST - 1, "the cluster", FormatLevel.HIGHEST);
        }
    }

    /** A transaction goes on after its caller's timeout, as one of the real client does. */
    private final class Transaction implements Runnable {
        final Connection connection = new Connection(replica, world);
        final CompletableFuture<Decision> answer = connection.answerWithin(15_000);
        final Function<Head, CompletableFuture<Decision>> decide;

        @Nullable
        Decision decided;

        Transaction(Function<Head, CompletableFuture<Decision>> decide) {
            this.decide = decide;
        }

        /** The lock has been granted. A failure rolls back, most often before the server's own timeout does. */
        @Override
        public void run() {
            var _ = answer.whenComplete((_, _) -> world.agenda().after(50, () -> database.unlock(this)));
            Head head = database.head();
            connection.toReplica(answer, () -> {
                var _ = CompletableFuture.completedFuture(head)
                        .thenCompose(decide)
                        .whenComplete(this::send);
            });
        }

        private void send(Decision decision, @Nullable Throwable failure) {
            if (failure != null) {
                answer.completeExceptionally(failure);
                return;
            }
            decided = decision;
            connection.toServer(answer, () -> {
                Commit commit = decision.commit();
                boolean durable = database.unlock(this) && (commit == null || append(commit));
                connection.toReplica(answer, () -> {
                    var _ = durable ? answer.complete(decision) : answer.completeExceptionally(Unavailable.database());
                });
            });
            if (world.has(PlantedBug.A_COMMIT_IS_ANSWERED_ONCE_DECIDED)) {
                answer.complete(decision);
            }
        }

        private boolean append(Commit commit) {
            world.referee()
                    .require(
                            Invariant.A_REPLICA_THAT_IS_TOO_OLD_SAYS_SO_AND_COMMITS_NOTHING,
                            !replica.isOld() || !database.isAtNewFormat(),
                            "it made a commit");
            boolean appended = database.append(commit);
            world.referee()
                    .require(Invariant.A_REPLICAS_STATE_EQUALS_THE_DATABASES, appended, "it decided at another index");
            if (appended) {
                world.replicas.forEach(each -> each.notifyOf(commit.index()));
            }
            return appended;
        }
    }
}

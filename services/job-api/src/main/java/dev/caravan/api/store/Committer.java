package dev.caravan.api.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.caravan.api.store.Journal.Head;
import dev.caravan.api.store.WriteBatch.Decision;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.State;
import dev.caravan.model.format.TooOld;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The committer runs one replica's part of the commit protocol, in rounds, one at a time. A round catches up with what
 * other replicas have committed, then commits the waiting writes in one transaction. A write is answered, and shows in
 * the replica's state, only once it is durable. Any thread may call it.
 */
public final class Committer {
    private static final CompletableFuture<Boolean> DONE = completedFuture(true);

    private final ReplicaState replica = new ReplicaState();
    private final WriteQueue queue = new WriteQueue();
    private final Journal journal;
    private final Executor loop;
    private final InstantSource clock;
    private final RandomGenerator random;
    private final System.Logger log;
    private volatile @Nullable TooOld tooOld;

    // The committer's lock guards these.
    private boolean inRound;
    private @Nullable CompletableFuture<Boolean> nextSync;
    private long expected;

    // Only the round in progress uses these.
    private boolean mustLoad = true;
    private String endedTimeline = "";
    private Instant serverStart = Instant.MIN;
    private boolean faultLogged;

    /** @param loop the one thread on which rounds begin and the journal answers */
    public Committer(Journal journal, Executor loop, InstantSource clock, RandomGenerator random, System.Logger log) {
        this.journal = journal;
        this.loop = loop;
        this.clock = clock;
        this.random = random;
        this.log = log;
    }

    public ReplicaState replica() {
        return replica;
    }

    /** Whether this replica has met a format that it does not know. It then refuses everything, for good. */
    public boolean isTooOld() {
        return tooOld != null;
    }

    /** Fails with what the rule threw, or with {@link Unavailable}. Once called, it cannot be withdrawn. */
    public <R> CompletableFuture<Write.Done<R>> commit(Write<R> write) {
        CompletableFuture<Write.Done<R>> answer = queue.add(write);
        startRoundIfDue();
        return answer;
    }

    /**
     * Catches up with all that any replica had acknowledged when this was called. Concurrent callers share one question
     * to the database. False if that could not be reached, so that the state may be behind. Fails with
     * {@link Unavailable} if this replica cannot read what the database holds.
     */
    public synchronized CompletableFuture<Boolean> sync() {
        if (nextSync == null) {
            nextSync = new CompletableFuture<>();
        }
        CompletableFuture<Boolean> own = nextSync.copy();
        startRoundIfDue();
        return own;
    }

    /** Some replica has committed {@code index}. If it was this one, the round in progress is about to show it. */
    public synchronized void expect(long index) {
        expected = Math.max(expected, index);
        startRoundIfDue();
    }

    /** The next retained commits after {@code index}. They are of the replica's timeline, unless that has changed. */
    public CompletableFuture<List<Commit>> commitsAfter(long index) {
        return replica.recentAfter(index)
                .map(CompletableFuture::completedFuture)
                .orElseGet(() -> {
                    CompletableFuture<List<Commit>> read = journal.commitsAfter(index);
                    // Only a round finds that the database was restored, or has moved to a newer format.
                    return read.handle((_, _) -> true)
                            .thenCompose(_ -> sync())
                            .thenCompose(current -> current ? read : failedFuture(Unavailable.database()));
                });
    }

    private synchronized void startRoundIfDue() {
        if (!inRound
                && (!queue.isEmpty()
                        || nextSync != null
                        || expected > replica.state().index())) {
            inRound = true;
            loop.execute(() -> nextRound().run());
        }
    }

    private synchronized Round nextRound() {
        var round = new Round(nextSync, queue.take());
        nextSync = null;
        expected = 0;
        return round;
    }

    private synchronized void roundEnded() {
        inRound = false;
        startRoundIfDue();
    }

    /** A round serves the readers and the writes that were waiting when it began. */
    private final class Round {
        private final @Nullable CompletableFuture<Boolean> readers;
        private final WriteBatch batch;
        private boolean caughtUp;
        private volatile boolean ended;

        Round(@Nullable CompletableFuture<Boolean> readers, WriteBatch batch) {
            this.readers = readers;
            this.batch = batch;
        }

        void run() {
            TooOld refusal = tooOld;
            var _ = DONE.thenCompose(_ -> refusal == null ? attempt() : failedFuture(refusal))
                    .whenComplete((_, failure) -> {
                        ended = true;
                        if (failure == null) {
                            faultLogged = false;
                        } else {
                            fail(failure instanceof CompletionException ? failure.getCause() : failure);
                        }
                        if (readers != null) {
                            readers.complete(caughtUp);
                        }
                        roundEnded();
                    });
        }

        /** A load may have to write the head, so it runs between two attempts, while the head is not locked. */
        private CompletableFuture<Boolean> attempt() {
            CompletableFuture<?> tried = batch.isEmpty()
                    ? journal.head().thenCompose(this::catchUp)
                    : journal.commit(head -> catchUp(head).thenApply(this::decide))
                            .thenAccept(this::show);
            return tried.thenCompose(_ -> caughtUp
                    ? DONE
                    : journal.load(endedTimeline).thenCompose(loaded -> {
                        replica.reset(loaded);
                        mustLoad = false;
                        return attempt();
                    }));
        }

        /** Replays the outbox up to the head. False if the state must be loaded whole instead. */
        private CompletableFuture<Boolean> catchUp(Head head) {
            requireNotEnded();
            State state = replica.state();
            if (!head.timeline().equals(state.timeline())) {
                mustLoad = true;
            } else if (head.index() < state.index()) {
                endTimeline();
            } else if (!head.serverStart().equals(serverStart)) {
                return checkAfterRestart(head);
            }
            serverStart = head.serverStart();
            if (mustLoad || head.index() == state.index()) {
                caughtUp = !mustLoad;
                return completedFuture(caughtUp);
            }
            return journal.commitsAfter(state.index()).thenCompose(commits -> {
                requireNotEnded();
                mustLoad = commits.isEmpty() || commits.getFirst().index() != state.index() + 1;
                commits.stream()
                        .filter(commit -> !mustLoad && commit.index() <= head.index())
                        .forEach(commit -> replica.advance(replica.state().after(commit), commit));
                return catchUp(head);
            });
        }

        /**
         * A server may come back with older data, which other replicas then take past this one's index. The commit at
         * that index is then younger than the server, and so is not the one that this replica saw.
         */
        private CompletableFuture<Boolean> checkAfterRestart(Head head) {
            return journal.committedAt(replica.state().index()).thenCompose(at -> {
                requireNotEnded();
                if (at.isEmpty()) {
                    mustLoad = true;
                } else if (at.get().isAfter(head.serverStart())) {
                    endTimeline();
                }
                serverStart = head.serverStart();
                return catchUp(head);
            });
        }

        /** The database has lost commits that this replica saw, so their indexes must not be used again unnoticed. */
        private void endTimeline() {
            endedTimeline = replica.state().timeline();
            mustLoad = true;
        }

        /** A transaction that timed out can go on later, when the state belongs to another round. */
        private void requireNotEnded() {
            if (ended) {
                throw Unavailable.database();
            }
        }

        private Decision decide(boolean current) {
            State state = replica.state();
            return current ? batch.decide(state, clock.instant(), random) : new Decision(state, null, List.of());
        }

        private void show(Decision decision) {
            Commit commit = decision.commit();
            if (commit != null) {
                replica.advance(decision.state(), commit);
            }
            batch.succeed(decision.state().index());
        }

        /** A connection lost during COMMIT leaves the outcome unknown. If it did commit, a later round finds that. */
        private void fail(@Nullable Throwable cause) {
            if (cause instanceof Unavailable) {
                batch.fail(new Unavailable(
                        cause.getMessage() + ", so the write is not confirmed; it is safe to send it again"));
                return;
            }
            // A load gets past a commit that cannot be decoded, or finds that a newer format is the reason.
            mustLoad |= !caughtUp;
            Unavailable told = cause instanceof TooOld old ? stopForGood(old) : reportFault(cause);
            batch.fail(told);
            if (readers != null && !caughtUp) {
                readers.completeExceptionally(told);
            }
        }
    }

    private Unavailable stopForGood(TooOld cause) {
        var told = new Unavailable("job-api: " + cause.getMessage());
        if (tooOld == null) {
            tooOld = cause;
            log.log(Level.ERROR, told.getMessage());
            replica.close(told);
        }
        return told;
    }

    /** The exception's message may quote a record, so only the log gets it. */
    private Unavailable reportFault(@Nullable Throwable cause) {
        String message = "job-api could not read or make a commit";
        if (!faultLogged) {
            faultLogged = true;
            log.log(Level.ERROR, message, cause);
        }
        return new Unavailable(message + "; its log has the cause");
    }
}

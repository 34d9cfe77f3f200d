package dev.caravan.api.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.caravan.api.store.Journal.Head;
import dev.caravan.api.store.WriteBatch.Decision;
import dev.caravan.events.trust.Position;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.State;
import dev.caravan.model.format.TooOld;
import java.lang.System.Logger.Level;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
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
    private volatile @Nullable Unavailable outage;
    /** Its head is never behind the replica's state. Only the round in progress sets it. */
    private volatile Lineage lineage = Lineage.NONE;

    // The committer's lock guards these.
    private boolean inRound;
    private @Nullable CompletableFuture<Boolean> nextSync;
    private List<Position> nextClaims = new ArrayList<>();
    private long expected;

    // Only the round in progress uses these.
    private boolean mustLoad = true;
    private Position ended = Position.NONE;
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

    /** Why a sync could not confirm the state: the last round's failure, or else that the round has not ended. */
    public Unavailable outage() {
        return Objects.requireNonNullElseGet(outage, () -> Unavailable.database(DatabaseFault.silence()));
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

    /** How far this replica has seen the database come. */
    public Lineage lineage() {
        return lineage;
    }

    /**
     * Ends the timeline if the database has lost one of these positions, which someone has seen. The result is as for
     * {@link #sync}, but positions that this replica has itself passed through cost no question.
     */
    public synchronized CompletableFuture<Boolean> check(List<Position> seen) {
        List<Position> doubtful = seen.stream().filter(lineage::hasLost).toList();
        nextClaims.addAll(doubtful);
        return doubtful.isEmpty() ? completedFuture(true) : sync();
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
                            .thenCompose(current -> current ? read : failedFuture(outage()));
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
        var round = new Round(nextSync, nextClaims, queue.take());
        nextClaims = new ArrayList<>();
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
        private final List<Position> claims;
        private final WriteBatch batch;
        private boolean caughtUp;
        private volatile boolean over;

        Round(@Nullable CompletableFuture<Boolean> readers, List<Position> claims, WriteBatch batch) {
            this.claims = claims;
            this.readers = readers;
            this.batch = batch;
        }

        void run() {
            TooOld refusal = tooOld;
            var _ = DONE.thenCompose(_ -> refusal == null ? attempt() : failedFuture(refusal))
                    .whenComplete((_, failure) -> {
                        over = true;
                        if (failure == null) {
                            faultLogged = false;
                            outage = null;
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
                    : journal.load(ended).thenCompose(loaded -> {
                        if (adopt(loaded.lineage(), loaded.state().index())) {
                            replica.reset(loaded.state());
                            mustLoad = false;
                        }
                        return attempt();
                    }));
        }

        /** Replays the outbox up to the head. False if the state must be loaded whole instead. */
        private CompletableFuture<Boolean> catchUp(Head head) {
            requireNotOver();
            State state = replica.state();
            mustLoad |= !head.timeline().equals(state.timeline());
            if (!mustLoad && head.run() != lineage.head().run()) {
                return enterRun(head);
            }
            if (mustLoad || !holds(lineage.at(head.index()))) {
                return completedFuture(false);
            }
            if (head.index() == state.index()) {
                caughtUp = true;
                return completedFuture(true);
            }
            return journal.commitsAfter(state.index()).thenCompose(commits -> {
                requireNotOver();
                mustLoad = commits.isEmpty() || commits.getFirst().index() != state.index() + 1;
                commits.stream()
                        .filter(commit -> !mustLoad && commit.index() <= head.index())
                        .forEach(commit -> advance(replica.state().after(commit), commit));
                return catchUp(head);
            });
        }

        /** Nothing is committed in a run before the end of the one before is on record. */
        private CompletableFuture<Boolean> enterRun(Head head) {
            return journal.enterRun().thenCompose(entered -> {
                requireNotOver();
                if (entered.head().run() != head.run()) {
                    throw Unavailable.database();
                }
                mustLoad = !entered.head().timeline().equals(head.timeline())
                        || !adopt(entered, replica.state().index());
                return catchUp(head);
            });
        }

        private boolean adopt(Lineage found, long index) {
            boolean whole = holds(found);
            if (whole) {
                lineage = found.at(index);
            }
            return whole;
        }

        /** Ends the timeline unless it has all that this replica and others saw: lost indexes must not be used again unnoticed. */
        private boolean holds(Lineage found) {
            List<Position> lost = Stream.concat(Stream.of(lineage.head()), claims.stream())
                    .filter(found::hasLost)
                    .toList();
            if (lost.isEmpty()) {
                return true;
            }
            Position latest = Collections.max(lost, Comparator.comparingLong(Position::generation));
            log.log(
                    Level.WARNING,
                    "PostgreSQL was restored: it lacks index " + latest.index() + " of timeline " + latest.timeline()
                            + ", which has been seen. A new timeline begins");
            ended = new Position(found.head().timeline(), latest.generation(), latest.run(), latest.index());
            mustLoad = true;
            return false;
        }

        private void advance(State next, Commit commit) {
            lineage = lineage.at(next.index());
            replica.advance(next, commit);
        }

        /** A transaction that timed out can go on later, when the state belongs to another round. */
        private void requireNotOver() {
            if (over) {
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
                advance(decision.state(), commit);
            }
            batch.succeed(decision.state().index());
        }

        /** A connection lost during COMMIT leaves the outcome unknown. If it did commit, a later round finds that. */
        private void fail(@Nullable Throwable cause) {
            if (cause instanceof Unavailable failure) {
                outage = failure;
                batch.fail(failure.and(", so the write is not confirmed; it is safe to send it again"));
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

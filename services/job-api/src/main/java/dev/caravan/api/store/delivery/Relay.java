package dev.caravan.api.store.delivery;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.caravan.api.store.Committer;
import dev.caravan.api.store.Election;
import dev.caravan.api.store.Lineage;
import dev.caravan.api.store.ReceiptIssuer;
import dev.caravan.ledger.state.Commit;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** The relay carries the outbox to Kafka, in order and at least once, while this replica leads. A commit wakes it. */
public final class Relay {
    /** These are the relay's effects on the world. */
    public interface Effects {
        /** Completes once the replica's index is above {@code index}, or after the timeout. */
        CompletableFuture<?> awaitCommit(long index, Duration timeout);

        CompletableFuture<?> createTopics();

        /** Completes once every message has succeeded or failed. The stream is lazy, and costly to read. */
        CompletableFuture<?> send(Stream<KafkaMessage> messages);

        /** The receipts on the last few records of {@code cluster-events}. */
        CompletableFuture<List<String>> lastReceipts();

        /** The last commit that a leader has recorded as being in Kafka. */
        CompletableFuture<Long> savedPosition();

        /** Only moves it forward, and only to a commit that the database has on that timeline: it may have been restored. */
        CompletableFuture<?> savePosition(String timeline, long index);

        /** Drops the commits that are past retention and before the saved position. */
        CompletableFuture<?> trimOutbox();
    }

    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration RETRY = Duration.ofMillis(200);
    private static final int TICKS_PER_TRIM = 60;

    private final Committer committer;
    private final ReceiptIssuer receipts;
    private final Election election;
    private final Effects effects;
    private final LongSupplier nanoTime;
    private final System.Logger log;

    private String timeline = "";
    private long comparedRun;
    private volatile long relayed;
    private volatile long saved;
    private boolean resumed;
    private boolean failing;
    private long nextTick;
    private long ticks;

    public Relay(
            Committer committer,
            ReceiptIssuer receipts,
            Election election,
            Effects effects,
            LongSupplier nanoTime,
            System.Logger log) {
        this.committer = committer;
        this.receipts = receipts;
        this.election = election;
        this.effects = effects;
        this.nanoTime = nanoTime;
        this.log = log;
    }

    /** How many commits Kafka does not have yet, or 0 on a replica that does not lead. */
    public long backlog() {
        return election.isLeading() ? Math.max(0, committer.replica().state().index() - relayed) : 0;
    }

    /** Does the next piece of work, and completes with the pause before the next call. It never fails. */
    public CompletableFuture<Duration> step() {
        if (!election.isLeading()) {
            resumed = false;
            return completedFuture(RETRY);
        }
        return completedFuture(nextTick - nanoTime.getAsLong())
                .thenCompose(this::work)
                .thenApply(_ -> Duration.ZERO)
                .exceptionally(failure -> {
                    if (!failing && election.isLeading()) {
                        log.log(
                                Level.WARNING,
                                "Cannot relay to Kafka, and will keep trying; nothing is lost meanwhile: "
                                        + failure.getCause());
                    }
                    failing = true;
                    resumed = false;
                    return RETRY;
                });
    }

    private CompletableFuture<Void> work(long nanosToTick) {
        if (!resumed || !isOnTimeline()) {
            return resume();
        }
        if (nanosToTick <= 0) {
            return tick();
        }
        return effects.awaitCommit(relayed, Duration.ofNanos(nanosToTick))
                .thenCompose(_ -> committer.commitsAfter(relayed))
                .thenCompose(commits -> commits.isEmpty() || !isOnTimeline() ? completedFuture(null) : send(commits));
    }

    private boolean isOnTimeline() {
        return timeline.equals(committer.replica().state().timeline())
                && comparedRun == committer.lineage().head().run();
    }

    /** Kafka may know of commits that a restore has undone. The first record that is sent would bury that. */
    private CompletableFuture<?> compareWithKafka() {
        Lineage lineage = committer.lineage();
        CompletableFuture<?> compared = lineage.spansRestart() && lineage.head().run() != comparedRun
                ? effects.lastReceipts().thenCompose(seen -> receipts.check(seen.stream()))
                : completedFuture(true);
        return compared.thenRun(() -> comparedRun = lineage.head().run());
    }

    /** Goes on from where the last leader is known to have come, or from where this replica has if that is further. */
    private CompletableFuture<Void> resume() {
        String current = committer.replica().state().timeline();
        return effects.createTopics()
                .thenCompose(_ -> compareWithKafka())
                .thenCompose(_ -> effects.savedPosition())
                .thenAccept(position -> {
                    saved = position;
                    relayed = current.equals(timeline) ? Math.max(relayed, position) : position;
                    timeline = current;
                    nextTick = nanoTime.getAsLong();
                    resumed = true;
                });
    }

    private CompletableFuture<Void> send(List<Commit> commits) {
        String receipt = receipts.issue();
        return effects.send(commits.stream().flatMap(commit -> KafkaMessage.of(timeline, commit, receipt).stream()))
                .thenRun(() -> relayed = commits.getLast().index());
    }

    /** The writes to the database are not waited for: a commit may be waiting, and a later tick repeats them. */
    private CompletableFuture<Void> tick() {
        long position = relayed;
        return effects.send(KafkaMessage.ticks(timeline, position, receipts.issue()).stream())
                .thenRun(() -> {
                    if (failing) {
                        log.log(Level.INFO, "Relaying to Kafka again");
                        failing = false;
                    }
                    if (position != saved) {
                        var _ = effects.savePosition(timeline, position).thenRun(() -> saved = position);
                    }
                    if (++ticks % TICKS_PER_TRIM == 0) {
                        var _ = effects.trimOutbox();
                    }
                    nextTick = nanoTime.getAsLong() + TICK.toNanos();
                });
    }
}

package dev.caravan.api.store.delivery;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.api.store.Committer;
import dev.caravan.api.store.Election;
import dev.caravan.api.store.ReceiptIssuer;
import dev.caravan.api.store.RecordedLog;
import dev.caravan.api.store.ScriptedJournal;
import dev.caravan.api.store.Unavailable;
import dev.caravan.api.store.Write;
import dev.caravan.ledger.state.Draft;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RelayTest implements Relay.Effects {
    private final List<String> databaseWrites = new ArrayList<>();
    private Duration now = Duration.ZERO;

    @Test
    void anIdleRelayRepeatsAFailedSaveAndTrimsOnceAMinute() {
        var log = new RecordedLog();
        var committer = new Committer(
                new ScriptedJournal(), Runnable::run, InstantSource.fixed(Instant.EPOCH), new Random(1), log);
        var election = new Election(committer, log);
        var relay = new Relay(committer, new ReceiptIssuer(committer, ""), election, this, () -> now.toNanos(), log);
        election.answered(true);
        committer.commit(Write.of(Draft::index)).join();

        while (now.toSeconds() < 90) {
            assertThat(relay.step()).isCompletedWithValue(Duration.ZERO);
        }

        assertThat(databaseWrites).containsExactly("save 1", "save 1", "trim");
        assertThat(relay.backlog()).isZero();
    }

    @Override
    public CompletableFuture<?> awaitCommit(long index, Duration timeout) {
        now = now.plus(timeout);
        return completedFuture(true);
    }

    @Override
    public CompletableFuture<?> createTopics() {
        return completedFuture(true);
    }

    @Override
    public CompletableFuture<?> send(Stream<KafkaMessage> messages) {
        return completedFuture(true);
    }

    @Override
    public CompletableFuture<List<String>> lastReceipts() {
        throw new AssertionError("a timeline that has had one run needs no comparing");
    }

    @Override
    public CompletableFuture<Long> savedPosition() {
        return completedFuture(0L);
    }

    @Override
    public CompletableFuture<?> savePosition(String timeline, long index) {
        databaseWrites.add("save " + index);
        return databaseWrites.size() == 1 ? failedFuture(Unavailable.database()) : completedFuture(true);
    }

    @Override
    public CompletableFuture<?> trimOutbox() {
        databaseWrites.add("trim");
        return completedFuture(true);
    }
}

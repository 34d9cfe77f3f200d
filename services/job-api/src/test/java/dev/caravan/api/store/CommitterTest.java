package dev.caravan.api.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.ledger.namespaces.NamespaceRules;
import dev.caravan.ledger.state.Commit;
import dev.caravan.model.format.TooOld;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** These stories cover what the simulation does not: how many calls a round makes, and what a failure says. */
class CommitterTest {
    private final ScriptedJournal journal = new ScriptedJournal();
    private final Queue<Runnable> loop = new ArrayDeque<>();
    private final RecordedLog log = new RecordedLog();
    private final Committer committer =
            new Committer(journal, loop::add, InstantSource.fixed(Instant.EPOCH), new Random(1), log);

    @BeforeEach
    void start() {
        var _ = write("first");
        runLoop();
        journal.calls.clear();
    }

    @Test
    void concurrentReadersShareOneQuestion() {
        var readers = List.of(committer.sync(), committer.sync(), committer.sync());
        runLoop();

        assertThat(readers).allMatch(CompletableFuture::join);
        assertThat(journal.calls).containsExactly("head");
    }

    @Test
    void concurrentWritesAndReadersShareOneTransactionAndItsOwnNotificationCostsNothing() {
        var requests = List.of(write("a"), committer.sync(), write("b"));
        runLoop();
        committer.expect(journal.index);
        runLoop();

        assertThat(requests).allSatisfy(it -> assertThat(it).isCompleted());
        assertThat(journal.calls).containsExactly("commit");
    }

    @Test
    void whileTheDatabaseFailsReadsGoOnAndWritesAreRefused() {
        journal.index++;
        var read = committer.sync();
        var write = write("a");
        runLoop();

        assertThat(read).isCompletedWithValue(false);
        assertRefused(write, "PostgreSQL is not available, so the write is not confirmed; it is safe to send it again");
    }

    @Test
    void aCommitThatCannotBeDecodedIsNotBlamedOnTheDatabaseAndIsLoggedOnce() {
        journal.index++;
        journal.outboxFailure = new IllegalArgumentException("hunter2");
        journal.loadFailure = journal.outboxFailure;
        var read = committer.sync();
        runLoop();
        var write = write("a");
        runLoop();

        assertRefused(read, "job-api could not read or make a commit; its log has the cause");
        assertRefused(write, "job-api could not read or make a commit; its log has the cause");
        assertThat(log.errors()).singleElement().asString().contains("IllegalArgumentException");
    }

    @Test
    void aCommitThatCannotBeDecodedBecauseItIsNewerShowsThatTheReplicaIsTooOld() {
        journal.outboxFailure = new IllegalArgumentException("no such cause");
        journal.loadFailure = new TooOld("this process", 2, "the cluster", 3);
        committer.expect(++journal.index);
        runLoop();
        var read = committer.sync();
        runLoop();

        assertRefused(read, "job-api: " + journal.loadFailure.getMessage());
    }

    @Test
    void aReplicaThatIsTooOldRefusesEverythingAndAsksTheDatabaseNothingMore() {
        var election = new Election(committer, log);
        election.answered(true);
        var blocked = committer.replica().await(Watch.ANY_COMMIT, journal.index);
        journal.outboxFailure = new TooOld("this process", 2, "the cluster", 3);
        committer.expect(++journal.index);
        runLoop();
        journal.calls.clear();

        var requests = List.of(
                blocked, write("a"), committer.sync(), committer.replica().await(Watch.ANY_COMMIT, 0));
        runLoop();

        String message = "job-api: " + journal.outboxFailure.getMessage();
        requests.forEach(request -> assertRefused(request, message));
        assertThat(log.errors()).containsExactly(message);
        assertThat(journal.calls).isEmpty();
        assertThat(election.isLeading()).isFalse();
        assertThat(election.next()).isEqualTo(Election.Move.RESIGN);
    }

    @Test
    void aPositionThatTheReplicaHasPassedCostsNoQuestion() {
        assertThat(committer.check(List.of(committer.lineage().head()))).isCompletedWithValue(true);
        runLoop();

        assertThat(journal.calls).isEmpty();
    }

    @Test
    void aCommitPastTheHeadIsLeftForTheNextRound() {
        journal.outbox =
                List.of(new Commit(2, List.of(), List.of(), Map.of()), new Commit(3, List.of(), List.of(), Map.of()));
        committer.expect(++journal.index);
        runLoop();

        assertThat(committer.replica().state().index()).isEqualTo(2);
        assertThat(journal.calls).containsExactly("head", "outbox");
    }

    @Test
    void aTransactionThatTimedOutDecidesNothingLater() {
        journal.timesOut = true;
        var _ = write("a");
        runLoop();

        assertThatThrownBy(() -> journal.late.getFirst().apply(journal.head().join()))
                .isInstanceOf(Unavailable.class);
    }

    @Test
    void commitsFromTheOutboxAreGivenOutOnlyOnceTheTimelineIsConfirmed() {
        journal.outbox = List.of(new Commit(1, List.of(), List.of(), Map.of()));
        committer.replica().reset(committer.replica().state());
        var read = committer.commitsAfter(0);

        assertThat(read).isNotDone();
        runLoop();
        assertThat(read).isCompletedWithValue(journal.outbox);
        assertThat(journal.calls).containsExactly("outbox", "head");
    }

    private CompletableFuture<?> write(String name) {
        return committer.commit(Write.of(draft -> NamespaceRules.put(draft, name, "", Map.of())));
    }

    private void runLoop() {
        while (!loop.isEmpty()) {
            loop.remove().run();
        }
    }

    private static void assertRefused(CompletableFuture<?> request, String message) {
        assertThat(request).isDone();
        assertThatThrownBy(request::join)
                .cause()
                .isInstanceOf(Unavailable.class)
                .hasMessage(message);
    }
}

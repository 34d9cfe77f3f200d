package dev.caravan.api.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.api.Jobs;
import dev.caravan.api.store.delivery.KafkaMessage;
import dev.caravan.events.cluster.EventFrame;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.CommitCodec;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Kind;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GroupCommitTest {
    private final WriteQueue queue = new WriteQueue();
    private final ReplicaState replica = new ReplicaState();
    private final Random random = new Random(1);

    private CompletableFuture<Write.Done<JobRules.Result>> submit(String id, String content, OptionalLong index) {
        return queue.add(Jobs.holding(id, content).registration(index));
    }

    private WriteBatch.Decision commitNext() {
        WriteBatch batch = queue.take();
        WriteBatch.Decision decision = batch.decide(replica.state(), Instant.EPOCH, random);
        replica.advance(decision.state(), decision.commit());
        batch.succeed(decision.state().index());
        return decision;
    }

    @Test
    void writesShareACommitAndARefusedOneStoresNothing() {
        var web = submit("web", "a", OptionalLong.empty());
        var refused = submit("db", "b", OptionalLong.of(7));
        var cache = submit("cache", "a", OptionalLong.empty());
        WriteBatch.Decision decision = commitNext();

        assertThat(web.join().index()).isEqualTo(cache.join().index());
        assertThatThrownBy(refused::join).hasCauseInstanceOf(Refusal.class);
        assertThat(decision.blobs())
                .extracting(Blob::hash)
                .doesNotContain(Jobs.holding("db", "b").outline().specHash());
    }

    @Test
    void twoVersionsOfAJobNeverShareAnIndex() {
        var first = submit("web", "a", OptionalLong.empty());
        var second = submit("web", "b", OptionalLong.empty());
        commitNext();
        assertThat(second).isNotDone();
        commitNext();
        assertThat(second.join().index()).isGreaterThan(first.join().index());
    }

    @Test
    void nothingIsAnsweredBeforeItIsDurable() {
        var answer = submit("web", "a", OptionalLong.empty());
        WriteBatch batch = queue.take();
        batch.decide(replica.state(), Instant.EPOCH, random);
        assertThat(answer).isNotDone();
        batch.fail(new Unavailable("away"));
        assertThatThrownBy(answer::join).hasCauseInstanceOf(Unavailable.class);
    }

    @Test
    void aFullQueueRefusesAtOnce() {
        IntStream.range(0, WriteQueue.MAX_WAITING)
                .forEach(_ -> assertThat(queue.add(Write.of(Draft::index))).isNotDone());
        assertThat(queue.add(Write.of(Draft::index))).isCompletedExceptionally();
    }

    @Test
    void aCommitWakesOnlyThoseWhoWaitOnIt() {
        var _ = submit("web", "a", OptionalLong.empty());
        long index = commitNext().state().index();
        var web = replica.await(Watch.ofJob(new JobKey("default", "web"), Kind.JOB), index);
        var all = replica.await(Watch.all(Kind.JOB), index);

        var _ = submit("db", "a", OptionalLong.empty());
        commitNext();
        assertThat(all).isDone();
        assertThat(web).isNotDone();

        var _ = submit("web", "b", OptionalLong.empty());
        commitNext();
        assertThat(web).isDone();
        assertThat(replica.recentAfter(index).orElseThrow())
                .extracting(Commit::index)
                .containsExactly(index + 1, index + 2);
    }

    @Test
    void nothingThatCanHoldASecretReachesKafkaOrTheOutbox() {
        var _ = submit("web", "hunter2", OptionalLong.empty());
        WriteBatch.Decision decision = commitNext();
        assertThat(decision.blobs())
                .hasSize(2)
                .allMatch(it -> new String(it.content(), StandardCharsets.UTF_8).contains("hunter2"));
        assertThat(CommitCodec.encode(decision.commit()))
                .asString(StandardCharsets.UTF_8)
                .contains("web")
                .doesNotContain("hunter2");
        assertThat(KafkaMessage.of("t", decision.commit(), ""))
                .isNotEmpty()
                .noneMatch(it -> new String(it.value(), StandardCharsets.UTF_8).contains("hunter2"));
    }

    @Test
    void aLargeCommitIsSplitIntoRecordsThatFit() {
        var _ = queue.add(Write.of(draft -> IntStream.range(0, 1000)
                .mapToObj(i -> Jobs.holding("job-" + i, "a")
                        .registration(OptionalLong.empty())
                        .rule()
                        .apply(draft))
                .toList()));
        List<KafkaMessage> records = KafkaMessage.of("t", commitNext().commit(), "");
        assertThat(records).hasSizeGreaterThan(2).allMatch(KafkaMessage::fits);
        assertThat(records.stream()
                        .flatMap(it -> Json.read(it.value(), EventFrame.class).events().stream())
                        .filter(it -> !it.topic().equals("Format")))
                .hasSize(2000);
    }
}

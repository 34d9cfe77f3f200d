package dev.caravan.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.events.plan.Step;
import dev.caravan.ledger.allocations.AllocationRules;
import dev.caravan.ledger.evaluations.EvaluationRules;
import dev.caravan.ledger.garbage.Garbage;
import dev.caravan.ledger.garbage.GarbageRules;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.nodes.NodeRules;
import dev.caravan.ledger.state.Change;
import dev.caravan.ledger.state.Draft;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.job.JobType;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeStatus;
import dev.caravan.model.outline.JobOutline;
import java.time.Instant;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class GarbageTest {
    private static final Instant FAR = Instant.parse("2040-01-01T00:00:00Z");
    private static final Garbage ALL_WORK = new Garbage(FAR, Instant.EPOCH, Instant.EPOCH);
    private static final Garbage EVERYTHING = new Garbage(FAR, FAR, FAR);

    private final Books books = new Books(1);
    private final Node node = books.join("birch", "10.0.0.1", "p", 0);

    private JobOutline submit(String id, JobType type) {
        return books.commit(draft -> JobRules.register(
                        draft, Books.outline(id, "a").withType(type), OptionalLong.empty(), Trigger.JOB_REGISTER))
                .job();
    }

    private void collect(Garbage garbage) {
        books.run(draft -> draft.state()
                .table(Kind.EVALUATION)
                .all()
                .forEach(it -> EvaluationRules.put(draft, it.withStatus(EvalStatus.COMPLETE))));
        books.run(draft -> Garbage.jobsIn(draft.state()).forEach(job -> GarbageRules.collectJob(draft, garbage, job)));
    }

    @Test
    void finishedBatchWorkLeavesOnlyTogetherWithItsJob() {
        Allocation done =
                books.report(books.place(submit("payroll", JobType.BATCH), node), 1, 1, ClientStatus.COMPLETE);
        collect(ALL_WORK);
        assertThat(books.state.allocation(done.id())).isPresent();

        collect(EVERYTHING);
        assertThat(Garbage.jobsIn(books.state)).isEmpty();
        assertThat(books.commits.getLast().changes())
                .filteredOn(Change::removed)
                .allMatch(it -> it.cause() == Cause.COLLECTED);
        assertThat(books.state.revision(node.id())).isEqualTo(books.state.index());
    }

    @Test
    void aServiceKeepsWhatRunsAndAFailureThatNothingFollows() {
        JobOutline job = submit("web", JobType.SERVICE);
        Allocation running = books.place(job, node);
        Allocation exhausted = books.report(books.place(job, node), 1, 1, ClientStatus.FAILED);
        Allocation stopped = books.place(job, node);
        books.send(books.next(Books.basis(job), new Step.Stop(stopped.id(), "", false)));
        books.report(stopped, 1, 1, ClientStatus.COMPLETE);

        collect(new Garbage(Instant.EPOCH, Instant.EPOCH, Instant.EPOCH));
        assertThat(books.state.table(Kind.ALLOCATION).all()).hasSize(3);
        collect(EVERYTHING);
        assertThat(books.state.table(Kind.ALLOCATION).all())
                .extracting(Allocation::id)
                .containsExactlyInAnyOrder(running.id(), exhausted.id());
    }

    @Test
    void theLiveStateDoesNotGrowWithHistory() {
        books.commit(draft -> JobRules.markStable(draft, submitIn(draft).key(), 0, true));
        for (int version = 1; version <= 30; version++) {
            JobOutline job = books.submit("web", "v" + version);
            Allocation allocation = books.place(job, node);
            books.send(books.next(Books.basis(job), new Step.Stop(allocation.id(), "", false)));
            books.report(allocation, 1, 1, ClientStatus.COMPLETE);
        }
        collect(EVERYTHING);
        assertThat(books.state.versions(books.job("web").key()))
                .extracting(JobOutline::version)
                .containsExactly(30L, 29L, 28L, 27L, 26L, 25L, 0L);
        assertThat(books.state.table(Kind.EVALUATION).all()).hasSize(1);
        assertThat(books.state.table(Kind.ALLOCATION).all()).isEmpty();
    }

    @Test
    void aNodeGoesOnlyWhenDownAndEmpty() {
        Allocation allocation = books.place(submit("web", JobType.SERVICE), node);
        books.run(draft -> NodeRules.setStatus(draft, node.id(), NodeStatus.DOWN, "silent"));
        books.run(draft -> GarbageRules.collectNode(draft, EVERYTHING, node.id()));
        assertThat(books.state.node(node.id())).isPresent();
        books.run(draft -> AllocationRules.stop(draft, books.now(allocation), "lost", true));
        books.run(draft -> GarbageRules.collectNode(draft, EVERYTHING, node.id()));
        assertThat(books.state.node(node.id())).isEmpty();
        assertThat(books.join("birch", "10.0.0.1", "p", 1).status()).isEqualTo(NodeStatus.READY);
    }

    private static JobOutline submitIn(Draft draft) {
        return JobRules.register(draft, Books.outline("web", "v0"), OptionalLong.empty(), Trigger.JOB_REGISTER)
                .job();
    }
}

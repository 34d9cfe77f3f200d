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

    private final TestLedger ledger = new TestLedger(1);
    private final Node node = ledger.join("birch", "10.0.0.1", "p", 0);

    private JobOutline submit(String id, JobType type) {
        return ledger.commit(draft -> JobRules.register(
                        draft, TestLedger.outline(id, "a").withType(type), OptionalLong.empty(), Trigger.JOB_REGISTER))
                .job();
    }

    private void collect(Garbage garbage) {
        ledger.run(draft -> draft.state()
                .table(Kind.EVALUATION)
                .all()
                .forEach(it -> EvaluationRules.put(draft, it.withStatus(EvalStatus.COMPLETE))));
        ledger.run(draft -> Garbage.jobsIn(draft.state()).forEach(job -> GarbageRules.collectJob(draft, garbage, job)));
    }

    @Test
    void finishedBatchWorkLeavesOnlyTogetherWithItsJob() {
        Allocation done =
                ledger.report(ledger.place(submit("payroll", JobType.BATCH), node), 1, 1, ClientStatus.COMPLETE);
        collect(ALL_WORK);
        assertThat(ledger.state.allocation(done.id())).isPresent();

        collect(EVERYTHING);
        assertThat(Garbage.jobsIn(ledger.state)).isEmpty();
        assertThat(ledger.commits.getLast().changes())
                .filteredOn(Change::removed)
                .allMatch(it -> it.cause() == Cause.COLLECTED);
        assertThat(ledger.state.revision(node.id())).isEqualTo(ledger.state.index());
    }

    @Test
    void aServiceKeepsWhatRunsAndAFailureThatNothingFollows() {
        JobOutline job = submit("web", JobType.SERVICE);
        Allocation running = ledger.place(job, node);
        Allocation exhausted = ledger.report(ledger.place(job, node), 1, 1, ClientStatus.FAILED);
        Allocation stopped = ledger.place(job, node);
        ledger.send(ledger.next(TestLedger.basis(job), new Step.Stop(stopped.id(), "", false)));
        ledger.report(stopped, 1, 1, ClientStatus.COMPLETE);

        collect(new Garbage(Instant.EPOCH, Instant.EPOCH, Instant.EPOCH));
        assertThat(ledger.state.table(Kind.ALLOCATION).all()).hasSize(3);
        collect(EVERYTHING);
        assertThat(ledger.state.table(Kind.ALLOCATION).all())
                .extracting(Allocation::id)
                .containsExactlyInAnyOrder(running.id(), exhausted.id());
    }

    @Test
    void theLiveStateDoesNotGrowWithHistory() {
        ledger.commit(draft -> JobRules.markStable(draft, submitIn(draft).key(), 0, true));
        for (int version = 1; version <= 30; version++) {
            JobOutline job = ledger.submit("web", "v" + version);
            Allocation allocation = ledger.place(job, node);
            ledger.send(ledger.next(TestLedger.basis(job), new Step.Stop(allocation.id(), "", false)));
            ledger.report(allocation, 1, 1, ClientStatus.COMPLETE);
        }
        collect(EVERYTHING);
        assertThat(ledger.state.versions(ledger.job("web").key()))
                .extracting(JobOutline::version)
                .containsExactly(30L, 29L, 28L, 27L, 26L, 25L, 0L);
        assertThat(ledger.state.table(Kind.EVALUATION).all()).hasSize(1);
        assertThat(ledger.state.table(Kind.ALLOCATION).all()).isEmpty();
    }

    @Test
    void aNodeGoesOnlyWhenDownAndEmpty() {
        Allocation allocation = ledger.place(submit("web", JobType.SERVICE), node);
        ledger.run(draft -> NodeRules.setStatus(draft, node.id(), NodeStatus.DOWN, "silent"));
        ledger.run(draft -> GarbageRules.collectNode(draft, EVERYTHING, node.id()));
        assertThat(ledger.state.node(node.id())).isPresent();
        ledger.run(draft -> AllocationRules.stop(draft, ledger.now(allocation), "lost", true));
        ledger.run(draft -> GarbageRules.collectNode(draft, EVERYTHING, node.id()));
        assertThat(ledger.state.node(node.id())).isEmpty();
        assertThat(ledger.join("birch", "10.0.0.1", "p", 1).status()).isEqualTo(NodeStatus.READY);
    }

    private static JobOutline submitIn(Draft draft) {
        return JobRules.register(draft, TestLedger.outline("web", "v0"), OptionalLong.empty(), Trigger.JOB_REGISTER)
                .job();
    }
}

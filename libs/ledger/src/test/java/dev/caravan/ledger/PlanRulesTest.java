package dev.caravan.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.events.internal.LeaseRequest;
import dev.caravan.events.plan.Plan;
import dev.caravan.events.plan.PlanBasis;
import dev.caravan.events.plan.Step;
import dev.caravan.ledger.plans.LeaseRules;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.JobOutline;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlanRulesTest {
    private final TestLedger ledger = new TestLedger(1);
    private final JobOutline job = ledger.submit("web", "a");
    private final Node node = ledger.join("birch", "10.0.0.1", "p", 0);

    private Plan placing(long sequence) {
        return new Plan(1, sequence, TestLedger.basis(job), List.of(new Step.Place(ledger.placement(job, node))));
    }

    @Test
    void plansCommitOnceAndInOrder() {
        Plan first = placing(1);
        Plan second = placing(2);
        assertThat(ledger.send(second)).isEmpty();
        assertThat(ledger.send(first, first, second, first)).containsExactly("committed", "committed");
        assertThat(ledger.send(first, second)).isEmpty();
        assertThat(ledger.state.table(Kind.ALLOCATION).all()).hasSize(2);
    }

    @Test
    void aNewEpochFencesTheOld() {
        var standby = new LeaseRequest(URI.create("http://127.0.0.2:4647"), "second");
        assertThat(ledger.commit(draft -> LeaseRules.bid(draft, standby, 0)).held())
                .isFalse();
        assertThat(ledger.<LeaseRequest.Answer>commit(draft -> LeaseRules.bid(draft, standby, 1)))
                .isEqualTo(new LeaseRequest.Answer(true, 2, ledger.state.timeline(), ledger.state.index()));
        assertThat(ledger.commit(draft -> LeaseRules.bid(draft, new LeaseRequest(TestLedger.SCHEDULER, "first"), 1))
                        .held())
                .isFalse();
        assertThat(ledger.send(placing(1))).isEmpty();
        assertThat(ledger.state.table(Kind.ALLOCATION).all()).isEmpty();
    }

    @Test
    void aRefusalSaysWhatMovedAndHoldsUpNoOtherPlan() {
        JobOutline other = ledger.submit("db", "a");
        ledger.submit("web", "b");
        var independent =
                new Plan(1, 2, TestLedger.basis(other), List.of(new Step.Place(ledger.placement(other, node))));
        List<String> outcomes = ledger.send(placing(1), independent);
        assertThat(outcomes.getFirst()).startsWith("job default/web moved from index");
        assertThat(outcomes.getLast()).isEqualTo("committed");
    }

    @Test
    void aPlanThatFailsHalfwayLeavesNothing() {
        var steps =
                new Step[] {new Step.Place(ledger.placement(job, node)), new Step.Stop(new AllocId("absent"), "", false)
                };
        assertThat(ledger.send(ledger.next(TestLedger.basis(job), steps)))
                .containsExactly("allocation absent not found");
        assertThat(ledger.state.table(Kind.ALLOCATION).all()).isEmpty();
    }

    @Test
    void routineReportsDoNotOutdateAPlanButAnEndDoes() {
        Allocation seen = ledger.place(job, node);
        var basis = new PlanBasis(
                job.key(),
                job.jobModifyIndex(),
                Map.of(node.id(), node.schedulingIndex()),
                Map.of(seen.id(), seen.allocModifyIndex()),
                Map.of());
        ledger.report(seen, 1, 1, ClientStatus.RUNNING);
        ledger.join("birch", "10.0.0.1", "restarted", 0);
        assertThat(ledger.send(ledger.next(basis))).containsExactly("committed");
        ledger.report(seen, 2, 2, ClientStatus.FAILED);
        assertThat(ledger.send(ledger.next(basis)).getFirst()).startsWith("allocation " + seen.id() + " moved");
    }
}

package dev.caravan.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.events.plan.Basis;
import dev.caravan.events.plan.Plan;
import dev.caravan.events.plan.Step;
import dev.caravan.events.views.LeaseRequest;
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
    private final Books books = new Books(1);
    private final JobOutline job = books.submit("web", "a");
    private final Node node = books.join("birch", "10.0.0.1", "p", 0);

    private Plan placing(long sequence) {
        return new Plan(1, sequence, Books.basis(job), List.of(new Step.Place(books.placement(job, node))));
    }

    @Test
    void plansCommitOnceAndInOrder() {
        Plan first = placing(1);
        Plan second = placing(2);
        assertThat(books.send(second)).isEmpty();
        assertThat(books.send(first, first, second, first)).containsExactly("committed", "committed");
        assertThat(books.send(first, second)).isEmpty();
        assertThat(books.state.table(Kind.ALLOCATION).all()).hasSize(2);
    }

    @Test
    void aNewEpochFencesTheOld() {
        var standby = new LeaseRequest(URI.create("http://127.0.0.2:4647"), "second");
        assertThat(books.commit(draft -> LeaseRules.bid(draft, standby, 0)).held())
                .isFalse();
        assertThat(books.<LeaseRequest.Answer>commit(draft -> LeaseRules.bid(draft, standby, 1)))
                .isEqualTo(new LeaseRequest.Answer(true, 2, books.state.timeline(), books.state.index()));
        assertThat(books.commit(draft -> LeaseRules.bid(draft, new LeaseRequest(Books.SCHEDULER, "first"), 1))
                        .held())
                .isFalse();
        assertThat(books.send(placing(1))).isEmpty();
        assertThat(books.state.table(Kind.ALLOCATION).all()).isEmpty();
    }

    @Test
    void aRefusalSaysWhatMovedAndHoldsUpNoOtherPlan() {
        JobOutline other = books.submit("db", "a");
        books.submit("web", "b");
        var independent = new Plan(1, 2, Books.basis(other), List.of(new Step.Place(books.placement(other, node))));
        List<String> outcomes = books.send(placing(1), independent);
        assertThat(outcomes.getFirst()).startsWith("job default/web moved from index");
        assertThat(outcomes.getLast()).isEqualTo("committed");
    }

    @Test
    void aPlanThatFailsHalfwayLeavesNothing() {
        var steps =
                new Step[] {new Step.Place(books.placement(job, node)), new Step.Stop(new AllocId("absent"), "", false)
                };
        assertThat(books.send(books.next(Books.basis(job), steps))).containsExactly("allocation absent not found");
        assertThat(books.state.table(Kind.ALLOCATION).all()).isEmpty();
    }

    @Test
    void routineReportsDoNotOutdateAPlanButAnEndDoes() {
        Allocation seen = books.place(job, node);
        var basis = new Basis(
                job.key(),
                job.jobModifyIndex(),
                Map.of(node.id(), node.schedulingIndex()),
                Map.of(seen.id(), seen.allocModifyIndex()),
                Map.of());
        books.report(seen, 1, 1, ClientStatus.RUNNING);
        books.join("birch", "10.0.0.1", "restarted", 0);
        assertThat(books.send(books.next(basis))).containsExactly("committed");
        books.report(seen, 2, 2, ClientStatus.FAILED);
        assertThat(books.send(books.next(basis)).getFirst()).startsWith("allocation " + seen.id() + " moved");
    }
}

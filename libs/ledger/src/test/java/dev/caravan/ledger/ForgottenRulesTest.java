package dev.caravan.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.events.internal.ForgottenReport;
import dev.caravan.ledger.allocations.ForgottenAllocations;
import dev.caravan.ledger.allocations.ForgottenRules;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ForgottenAllocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.JobOutline;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ForgottenRulesTest {
    private final TestLedger ledger = new TestLedger(1);
    private final Node birch = ledger.join("birch", "10.0.0.1", "process", 0);
    private final JobOutline web = ledger.submit("web", "one");
    private final ForgottenAllocation lost = ForgottenAllocation.of(ledger.placement(web, birch), false);

    @Test
    void itIsShownUnderItsJobUntilItsNodeNoLongerReportsIt() {
        assertThat(report(lost)).isEmpty();
        assertThat(shown()).containsExactly(lost.id());
        assertThat(ledger.state.allocation(lost.id()))
                .as("what rights follow from")
                .isEmpty();

        long index = ledger.state.index();
        report(lost);
        assertThat(ledger.state.index()).as("a repeat").isEqualTo(index);

        report();
        assertThat(shown()).isEmpty();
    }

    @Test
    void stoppingItsJobStopsItAndTellsItsNode() {
        report(lost);

        ledger.run(draft -> JobRules.stop(draft, web.key(), false, false));

        assertThat(ledger.state.revision(birch.id())).isEqualTo(ledger.state.index());
        assertThat(report(lost)).containsExactly(lost.id());
    }

    @Test
    void aStopOrPurgeReachesANodeThatReportsLate() {
        ledger.run(draft -> JobRules.stop(draft, web.key(), true, false));

        assertThat(report(lost)).containsExactly(lost.id());
    }

    @Test
    void aStopThatWasOnlyInTheBackupEndsNothing() {
        ledger.run(draft -> JobRules.stop(draft, web.key(), false, false));

        assertThat(report(lost.withCreateTime(ledger.job("web").submitTime() + 1)))
                .isEmpty();
    }

    @Test
    void aNodeCannotClaimAnothersAllocation() {
        Node cedar = ledger.join("cedar", "10.0.0.2", "process", 0);
        Allocation real = ledger.place(web, cedar);

        report(lost.withId(real.id()));

        assertThat(shown()).isEmpty();
        assertThat(ledger.now(real)).isEqualTo(real);
        assertThatThrownBy(() -> report(lost.withNodeId(cedar.id()))).hasMessageContaining("of the reporting node");
    }

    @Test
    void numbersThatWouldHarmTheSchedulerAreRefused() {
        for (var cpu : List.of(new AllocatedResources.Cpu(-1, List.of()), new AllocatedResources.Cpu(1, List.of(-1)))) {
            var task = new AllocatedResources.TaskShare(cpu, new AllocatedResources.Memory(1, 0), List.of());
            var resources = new AllocatedResources(
                    Map.of("app", task), lost.allocatedResources().shared());

            assertThatThrownBy(() -> report(lost.withAllocatedResources(resources)))
                    .hasMessageContaining("within bounds");
        }
    }

    private List<AllocId> report(ForgottenAllocation... running) {
        var report = new ForgottenReport(birch.id(), birch.session(), "timeline", List.of(running));
        return ledger.commit(draft -> ForgottenRules.accept(draft, report)).stop();
    }

    private List<AllocId> shown() {
        return ForgottenAllocations.shownOfJob(ledger.state, web.key())
                .map(Allocation::id)
                .toList();
    }
}

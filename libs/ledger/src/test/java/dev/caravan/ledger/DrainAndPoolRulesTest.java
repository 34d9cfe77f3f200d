package dev.caravan.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.events.plan.Step;
import dev.caravan.ledger.nodes.DrainRules;
import dev.caravan.ledger.nodes.NodePoolRules;
import dev.caravan.ledger.nodes.NodeRules;
import dev.caravan.ledger.plans.SchedulerConfigRules;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.eval.SchedulerConfig;
import dev.caravan.model.node.Drain;
import dev.caravan.model.node.Eligibility;
import dev.caravan.model.node.LastDrain;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.outline.JobOutline;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class DrainAndPoolRulesTest {
    private final TestLedger ledger = new TestLedger(1);
    private final Node birch = ledger.join("birch", "10.0.0.1", "first", 0);

    @Test
    void theDrainOfAnEmptyNodeIsCompleteAtOnce() {
        Node drained = drain(Duration.ofHours(1), Map.of());

        assertThat(drained.drainStrategy()).isNull();
        assertThat(drained.lastDrain().status()).isEqualTo(LastDrain.Status.COMPLETE);
        assertThat(drained.schedulingEligibility()).isEqualTo(Eligibility.INELIGIBLE);
    }

    @Test
    void aDrainOutlivesItsAgentTakesNewTermsAndEndsWithItsLastAllocation() {
        Allocation web = ledger.place(ledger.submit("web", "a"), birch);
        Drain first = drain(Duration.ZERO, Map.of("why", "kernel")).drainStrategy();
        assertThat(first.forceDeadline()).isNull();
        assertThat(ledger.join("birch", "10.0.0.1", "second", 0).drainStrategy())
                .isEqualTo(first);

        Node hurried = drain(Duration.ofMinutes(1), Map.of());
        assertThat(hurried.drainStrategy().startedAt()).isEqualTo(first.startedAt());
        assertThat(hurried.drainStrategy().forceDeadline())
                .isEqualTo(hurried.lastDrain().updatedAt().plusSeconds(60));

        ledger.report(web, 2, 1, ClientStatus.COMPLETE);
        LastDrain last = ledger.state.node(birch.id()).orElseThrow().lastDrain();
        assertThat(last.status()).isEqualTo(LastDrain.Status.COMPLETE);
        assertThat(last.meta()).containsEntry("why", "kernel");
    }

    @Test
    void aNodeComesBackFromItsShutdownAsEligibleAsItWas() {
        ledger.place(ledger.submit("web", "a"), birch);
        assertThat(shutDown().drainStrategy()).isNotNull();
        assertThat(comeBack().drainStrategy()).isNull();
        assertThat(comeBack().schedulingEligibility()).isEqualTo(Eligibility.ELIGIBLE);

        makeIneligible();
        assertThat(comeBack().schedulingEligibility()).isEqualTo(Eligibility.INELIGIBLE);
        shutDown();
        Node back = comeBack();
        assertThat(back.drainStrategy()).isNull();
        assertThat(back.schedulingEligibility()).isEqualTo(Eligibility.INELIGIBLE);
    }

    @Test
    void aSecondAgentOfOneShutdownDoesNotForgetThatTheNodeWasEligible() {
        shutDown();
        shutDown();

        assertThat(comeBack().schedulingEligibility()).isEqualTo(Eligibility.ELIGIBLE);
    }

    @Test
    void whatAnOperatorDecidesOutlastsAShutdown() {
        shutDown();
        makeIneligible();
        assertThat(comeBack().schedulingEligibility()).isEqualTo(Eligibility.INELIGIBLE);

        ledger.place(ledger.submit("web", "a"), birch);
        shutDown();
        Drain operators = drain(Duration.ofHours(1), Map.of()).drainStrategy();
        assertThat(shutDown().drainStrategy()).isEqualTo(operators);
        assertThat(comeBack().drainStrategy()).isEqualTo(operators);
    }

    private Node shutDown() {
        return ledger.commit(draft -> DrainRules.beginForShutdown(draft, birch.id(), Duration.ofMinutes(1), false));
    }

    private Node comeBack() {
        return ledger.commit(draft -> DrainRules.endAfterShutdown(draft, birch.id()));
    }

    private void makeIneligible() {
        ledger.commit(draft -> NodeRules.setEligibility(draft, birch.id(), Eligibility.INELIGIBLE));
    }

    @Test
    void onlyTheSchedulerOrAnEndTakesAnAllocationOutOfUnknown() {
        JobOutline job = ledger.submit("web", "a");
        Allocation web = ledger.place(job, birch);
        ledger.send(ledger.next(TestLedger.basis(job), new Step.Disconnect(web.id())));

        assertThat(ledger.report(web, 1, 1, ClientStatus.RUNNING).clientStatus())
                .isEqualTo(ClientStatus.UNKNOWN);
        assertThat(ledger.report(web, 1, 2, ClientStatus.FAILED).clientStatus()).isEqualTo(ClientStatus.FAILED);
    }

    @Test
    void aNodeCreatesItsPoolWhichThenCannotBeDeleted() {
        ledger.commit(draft -> NodePoolRules.move(draft, birch.id(), "gpu"));

        assertThat(NodePoolRules.all(ledger.state)).extracting(NodePool::name).containsExactly("all", "default", "gpu");
        assertThatThrownBy(() -> ledger.commit(draft -> NodePoolRules.delete(draft, "gpu")))
                .hasMessage("node pool \"gpu\" has nodes: birch");
        assertThatThrownBy(() -> ledger.commit(draft -> NodePoolRules.put(draft, "default", "", Map.of())))
                .hasMessageContaining("built-in");
        assertThatThrownBy(() -> ledger.commit(draft -> NodePoolRules.put(draft, "a b", "", Map.of())))
                .hasMessageStartingWith("Name:");
    }

    @Test
    void theConfigurationChangesOnlyAtTheExpectedIndex() {
        var spread = new SchedulerConfig(
                SchedulerConfig.Algorithm.SPREAD, SchedulerConfig.DEFAULT.preemptionConfig(), true, 0, 0);

        ledger.run(draft -> assertThat(SchedulerConfigRules.put(draft, spread, OptionalLong.of(0)))
                .isTrue());
        ledger.run(draft -> assertThat(SchedulerConfigRules.put(draft, SchedulerConfig.DEFAULT, OptionalLong.of(0)))
                .isFalse());

        assertThat(ledger.state.schedulerConfig().schedulerAlgorithm()).isEqualTo(SchedulerConfig.Algorithm.SPREAD);
    }

    private Node drain(Duration deadline, Map<String, String> meta) {
        return ledger.commit(draft -> DrainRules.begin(draft, birch.id(), deadline, false, meta));
    }
}

package dev.caravan.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.events.internal.NodeRegistration;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.membership.Invitation;
import dev.caravan.ledger.membership.MembershipRules;
import dev.caravan.ledger.publish.Assignments;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.JobOutline;
import java.util.Set;
import org.junit.jupiter.api.Test;

class NodeAndStatusRulesTest {
    private final TestLedger ledger = new TestLedger(1);
    private final JobOutline job = ledger.submit("web", "a");
    private final Node node = ledger.join("birch", "10.0.0.1", "first", 0);
    private final Allocation allocation = ledger.place(job, node);

    @Test
    void lateAndDoubledReportsChangeNothing() {
        Allocation running = ledger.report(allocation, 1, 2, ClientStatus.RUNNING);
        assertThat(ledger.report(allocation, 1, 1, ClientStatus.PENDING)).isEqualTo(running);
        assertThat(ledger.report(allocation, 1, 2, ClientStatus.RUNNING)).isEqualTo(running);
    }

    @Test
    void anEndIsFinal() {
        ledger.report(allocation, 1, 1, ClientStatus.COMPLETE);
        assertThat(ledger.report(allocation, 1, 2, ClientStatus.RUNNING).clientStatus())
                .isEqualTo(ClientStatus.COMPLETE);
    }

    @Test
    void aNewAgentProcessFencesTheOld() {
        assertThat(ledger.join("birch", "10.0.0.1", "second", 0).session()).isEqualTo(2);
        assertThat(ledger.report(allocation, 1, 1, ClientStatus.FAILED)).isEqualTo(allocation);
        assertThatThrownBy(() -> ledger.join("birch", "10.0.0.1", "first", 1)).hasMessageContaining("taken over");
    }

    @Test
    void aNodeSpeaksOnlyForItself() {
        Node other = ledger.join("cedar", "10.0.0.2", "p", 0);
        assertThat(ledger.report(allocation.withNodeId(other.id()), 1, 1, ClientStatus.FAILED))
                .isEqualTo(allocation);
        var impostor = new NodeRegistration(node, "guess", "p", 0, null);
        assertThatThrownBy(() -> ledger.commit(draft -> MembershipRules.register(draft, impostor, Invitation.TRUSTED)))
                .hasMessageContaining("another secret");
    }

    @Test
    void repeatingARegistrationCommitsNothing() {
        long index = ledger.state.index();
        ledger.join("birch", "10.0.0.1", "first", 1);
        assertThat(ledger.state.index()).isEqualTo(index);
    }

    @Test
    void aNodeThatLosesItsAddressLosesWhatWasBoundToIt() {
        ledger.join("birch", "10.0.0.9", "rebooted", 0);
        assertThat(ledger.now(allocation).isLive()).isFalse();
        assertThat(ledger.now(allocation).desiredDescription()).contains("10.0.0.1", "10.0.0.9");
        assertThat(ledger.state.table(Kind.EVALUATION).all()).anyMatch(it -> it.triggeredBy() == Trigger.NODE_UPDATE);
    }

    @Test
    void anAllocationSettlesOnlyOnceConsulHasLetGo() {
        long serving = ledger.report(allocation, 1, 1, ClientStatus.RUNNING).registrationIndex();
        assertThat(ledger.confirm(allocation, 1, serving, "web").isRegistrationConfirmed())
                .isTrue();

        ledger.commit(draft -> JobRules.stop(draft, job.key(), false, false));
        assertThat(ledger.confirm(allocation, 2, serving, "web").isRegistrationConfirmed())
                .isFalse();
        Allocation ended = ledger.report(allocation, 1, 2, ClientStatus.COMPLETE);
        assertThat(ended.isSettled()).isFalse();
        assertThat(ledger.confirm(allocation, 3, ended.registrationIndex()).isSettled())
                .isTrue();
        assertThat(Assignments.snapshot(ledger.state, Set.of())
                        .nodes()
                        .getFirst()
                        .allocations())
                .isEmpty();
    }
}

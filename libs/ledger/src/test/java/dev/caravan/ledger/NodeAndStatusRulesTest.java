package dev.caravan.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.events.views.NodeRegistration;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.nodes.NodeRules;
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
    private final Books books = new Books(1);
    private final JobOutline job = books.submit("web", "a");
    private final Node node = books.join("birch", "10.0.0.1", "first", 0);
    private final Allocation allocation = books.place(job, node);

    @Test
    void lateAndDoubledReportsChangeNothing() {
        Allocation running = books.report(allocation, 1, 2, ClientStatus.RUNNING);
        assertThat(books.report(allocation, 1, 1, ClientStatus.PENDING)).isEqualTo(running);
        assertThat(books.report(allocation, 1, 2, ClientStatus.RUNNING)).isEqualTo(running);
    }

    @Test
    void anEndIsFinal() {
        books.report(allocation, 1, 1, ClientStatus.COMPLETE);
        assertThat(books.report(allocation, 1, 2, ClientStatus.RUNNING).clientStatus())
                .isEqualTo(ClientStatus.COMPLETE);
    }

    @Test
    void aNewAgentProcessFencesTheOld() {
        assertThat(books.join("birch", "10.0.0.1", "second", 0).session()).isEqualTo(2);
        assertThat(books.report(allocation, 1, 1, ClientStatus.FAILED)).isEqualTo(allocation);
        assertThatThrownBy(() -> books.join("birch", "10.0.0.1", "first", 1)).hasMessageContaining("taken over");
    }

    @Test
    void aNodeSpeaksOnlyForItself() {
        Node other = books.join("cedar", "10.0.0.2", "p", 0);
        assertThat(books.report(allocation.withNodeId(other.id()), 1, 1, ClientStatus.FAILED))
                .isEqualTo(allocation);
        var impostor = new NodeRegistration(node, "guess", "p", 0, null);
        assertThatThrownBy(() -> books.commit(draft -> NodeRules.register(draft, impostor)))
                .hasMessageContaining("another secret");
    }

    @Test
    void repeatingARegistrationCommitsNothing() {
        long index = books.state.index();
        books.join("birch", "10.0.0.1", "first", 1);
        assertThat(books.state.index()).isEqualTo(index);
    }

    @Test
    void aNodeThatLosesItsAddressLosesWhatWasBoundToIt() {
        books.join("birch", "10.0.0.9", "rebooted", 0);
        assertThat(books.now(allocation).isLive()).isFalse();
        assertThat(books.now(allocation).desiredDescription()).contains("10.0.0.1", "10.0.0.9");
        assertThat(books.state.table(Kind.EVALUATION).all()).anyMatch(it -> it.triggeredBy() == Trigger.NODE_UPDATE);
    }

    @Test
    void anAllocationSettlesOnlyOnceConsulHasLetGo() {
        long serving = books.report(allocation, 1, 1, ClientStatus.RUNNING).registrationIndex();
        assertThat(books.confirm(allocation, 1, serving, "web").isRegistrationConfirmed())
                .isTrue();

        books.commit(draft -> JobRules.stop(draft, job.key(), false, false));
        assertThat(books.confirm(allocation, 2, serving, "web").isRegistrationConfirmed())
                .isFalse();
        Allocation ended = books.report(allocation, 1, 2, ClientStatus.COMPLETE);
        assertThat(ended.isSettled()).isFalse();
        assertThat(books.confirm(allocation, 3, ended.registrationIndex()).isSettled())
                .isTrue();
        assertThat(Assignments.snapshot(books.state, Set.of())
                        .nodes()
                        .getFirst()
                        .allocations())
                .isEmpty();
    }
}

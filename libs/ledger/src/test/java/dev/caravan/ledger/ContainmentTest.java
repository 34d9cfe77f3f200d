package dev.caravan.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.events.status.AllocationStatus;
import dev.caravan.events.status.StatusReport;
import dev.caravan.ledger.allocations.StatusRules;
import dev.caravan.ledger.namespaces.NamespaceRules;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.node.Node;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Whatever one record or message holds, it fails alone. */
class ContainmentTest {
    private final TestLedger ledger = new TestLedger(1);

    @Test
    void aStatusThatCannotBeTakenEndsItsAllocationWithTheReasonAndSparesTheOthers() {
        Node node = ledger.join("elm", "10.0.0.1", "one", 0);
        Allocation bad = ledger.place(ledger.submit("bad", "a"), node);
        Allocation good = ledger.place(ledger.submit("good", "b"), node);
        var report = new StatusReport.FromAgent(
                node.id(),
                node.session(),
                List.of(
                        new AllocationStatus(bad.id(), 3, ClientStatus.FAILED, "", null, null, false, Map.of()),
                        new AllocationStatus(good.id(), 1, ClientStatus.RUNNING, "", Map.of(), null, true, Map.of())));
        ledger.run(draft -> StatusRules.accept(draft, report));

        assertThat(ledger.now(bad).statusRevision()).isEqualTo(3);
        assertThat(ledger.now(bad).clientStatus()).isEqualTo(ClientStatus.FAILED);
        assertThat(ledger.now(bad).clientDescription()).startsWith("The agent's report was refused");
        assertThat(ledger.now(good).clientStatus()).isEqualTo(ClientStatus.RUNNING);
    }

    @Test
    void aKeyThatPostgresqlWouldRefuseIsRefusedBeforeItSharesACommit() {
        for (String id : List.of("a\0b", "a\ud800", "漢".repeat(700))) {
            assertThatThrownBy(() -> ledger.submit(id, "a"))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("name of a job");
        }
        assertThat(ledger.submit("漢".repeat(255), "a").version()).isZero();
    }

    @Test
    void aNamespaceHasABoundOnItsMeta() {
        assertThatThrownBy(() ->
                        ledger.run(draft -> NamespaceRules.put(draft, "big", "", Map.of("k", "v".repeat(20_000)))))
                .hasMessageContaining("limited to 16384 bytes");
    }
}

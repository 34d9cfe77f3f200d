package dev.caravan.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.ledger.formats.FormatRules;
import dev.caravan.ledger.nodes.NodeRules;
import dev.caravan.ledger.state.CommitCodec;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.format.FormatNeeded;
import dev.caravan.model.format.TooOld;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeStatus;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class FormatRulesTest {
    private final TestLedger ledger = new TestLedger(1);

    @Test
    void aNewClusterBeginsAtTheHighestLevel() {
        assertThat(ledger.state.formatLevel()).isEqualTo(FormatLevel.HIGHEST);
    }

    @Test
    void anExistingClusterStaysAtItsLevelUntilItIsRaised() {
        var old = new Draft(State.empty("cluster", "timeline", 7), Instant.EPOCH, ledger.random);
        Ledger.found(old);
        assertThat(old.state().formatLevel()).isEqualTo(1);
        assertThat(FormatRules.raise(old, 2)).isTrue();
        assertThat(old.state().formatLevel()).isEqualTo(2);
        assertThat(FormatRules.raise(old, 1)).isFalse();
    }

    @Test
    void nothingNewerIsWrittenEvenInTheCommitThatRaisesTheLevel() {
        var old = new Draft(State.empty("cluster", "timeline", 7), Instant.EPOCH, ledger.random);
        FormatRules.raise(old, 2);
        assertThatThrownBy(() -> old.put(Kind.JOB, TestLedger.outline("web", "a"), Cause.FORMAT_RAISED))
                .isInstanceOf(FormatNeeded.class)
                .hasMessageContaining("FormatLevelRaised");
    }

    @Test
    void aNodeThatWasSilentMustRegisterAgainAfterARise() {
        Node silent = ledger.join("silent", "10.0.0.1", "one", 0);
        Node live = ledger.join("live", "10.0.0.2", "two", 0);
        ledger.run(draft -> NodeRules.setStatus(draft, silent.id(), NodeStatus.DOWN, "silent"));
        ledger.run(draft -> draft.remove(Kind.FORMAT, new FormatLevel(2), Cause.INTERNAL));
        ledger.run(draft -> FormatRules.raise(draft, 2));

        assertThat(ledger.state.node(live.id())).contains(live);
        long next = ledger.state.node(silent.id()).orElseThrow().session();
        assertThat(next).isGreaterThan(silent.session());
        Node back = ledger.join("silent", "10.0.0.1", "one", silent.session());
        assertThat(back.session()).isEqualTo(next);
        assertThat(back.status()).isEqualTo(NodeStatus.READY);
    }

    @Test
    void aReplicaReadsNothingBeyondALevelThatItDoesNotKnow() {
        int unknown = FormatLevel.HIGHEST + 1;
        var draft = new Draft(ledger.state, Instant.EPOCH, ledger.random);
        FormatRules.raise(draft, unknown);
        String stored = new String(CommitCodec.encode(draft.commit().orElseThrow()), StandardCharsets.UTF_8);
        assertThatThrownBy(() -> CommitCodec.decode(stored)).isInstanceOf(TooOld.class);
        assertThatThrownBy(() -> ledger.state.restored(Kind.FORMAT, Json.text(new FormatLevel(unknown)), 1))
                .hasMessageContaining("the cluster is at format " + unknown);
    }
}

package dev.caravan.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.ledger.jobs.ChildRules;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.nodes.NodeMetaRules;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.job.Periodic;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.JobOutline;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChildRulesTest {
    private static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");

    private final TestLedger ledger = new TestLedger(1);

    private JobOutline periodic(boolean prohibitOverlap) {
        JobOutline job = TestLedger.outline("report", "a")
                .withPeriodic(new Periodic(true, "@hourly", List.of(), "cron", prohibitOverlap, "UTC"));
        return ledger.commit(draft -> JobRules.register(draft, job, OptionalLong.empty(), Trigger.JOB_REGISTER))
                .job();
    }

    private boolean launch(JobOutline parent, Instant due) {
        JobOutline child = TestLedger.outline("report/periodic-" + due.getEpochSecond(), "c")
                .withParentId("report");
        return ledger.commit(draft -> ChildRules.launch(draft, parent, child, due))
                .isPresent();
    }

    @Test
    void aLaunchIsMadeOnceEvenIfItsChildIsPurged() {
        JobOutline parent = periodic(false);
        assertThat(launch(parent, NOON)).isTrue();
        assertThat(launch(parent, NOON)).isFalse();
        JobKey child = ChildRules.children(ledger.state, parent.key())
                .findFirst()
                .orElseThrow()
                .key();
        ledger.commit(draft -> JobRules.stop(draft, child, true, false));
        assertThat(launch(parent, NOON)).isFalse();
        assertThat(launch(parent, NOON.plusSeconds(3600))).isTrue();
    }

    @Test
    void anOverlappingLaunchIsSkippedForGood() {
        JobOutline parent = periodic(true);
        assertThat(launch(parent, NOON)).isTrue();
        assertThat(launch(parent, NOON.plusSeconds(3600))).isFalse();
        ledger.run(draft -> ChildRules.children(draft.state(), parent.key())
                .forEach(it -> JobRules.stop(draft, it.key(), false, false)));
        assertThat(launch(parent, NOON.plusSeconds(3600))).isFalse();
        assertThat(launch(parent, NOON.plusSeconds(7200))).isTrue();
    }

    @Test
    void aStoppedJobHasNoScheduleAndStartsAfreshLater() {
        JobOutline parent = periodic(false);
        Instant first =
                ledger.state.table(Kind.LAUNCH).all().findFirst().orElseThrow().until();
        ledger.commit(draft -> JobRules.stop(draft, parent.key(), false, false));
        assertThat(ledger.state.table(Kind.LAUNCH).all()).isEmpty();
        assertThatThrownBy(() -> launch(parent, NOON)).hasMessageContaining("has just changed");
        assertThat(launch(periodic(false), first.plusSeconds(1))).isFalse();
    }

    @Test
    void aTokenDispatchesOnce() {
        JobOutline parent = ledger.submit("mail", "a");
        List<String> ids = Stream.of("x", "y", "x", "", "")
                .map(token -> TestLedger.outline("mail/dispatch-" + ledger.random.nextInt(), "c")
                        .withParentId("mail")
                        .withDispatchIdempotencyToken(token))
                .map(child -> ledger.commit(draft -> ChildRules.dispatch(draft, parent, child))
                        .job()
                        .id())
                .toList();
        assertThat(ids.get(2)).isEqualTo(ids.get(0));
        assertThat(ChildRules.children(ledger.state, parent.key())).hasSize(4);
    }

    @Test
    void appliedMetaOutlivesTheAgent() {
        Node node = ledger.join("birch", "10.0.0.1", "p", 0);
        ledger.commit(draft -> NodeMetaRules.apply(draft, node.id(), Map.of("rack", "r1", "tier", "web"), Set.of()));
        ledger.commit(draft -> NodeMetaRules.apply(draft, node.id(), Map.of(), Set.of("tier")));
        assertThat(ledger.join("birch", "10.0.0.1", "restarted", 0).meta()).isEqualTo(Map.of("rack", "r1"));
    }
}

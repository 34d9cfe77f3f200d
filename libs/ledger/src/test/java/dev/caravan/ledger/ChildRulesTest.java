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

    private final Books books = new Books(1);

    private JobOutline periodic(boolean prohibitOverlap) {
        JobOutline job = Books.outline("report", "a")
                .withPeriodic(new Periodic(true, "@hourly", List.of(), "cron", prohibitOverlap, "UTC"));
        return books.commit(draft -> JobRules.register(draft, job, OptionalLong.empty(), Trigger.JOB_REGISTER))
                .job();
    }

    private boolean launch(JobOutline parent, Instant due) {
        JobOutline child =
                Books.outline("report/periodic-" + due.getEpochSecond(), "c").withParentId("report");
        return books.commit(draft -> ChildRules.launch(draft, parent, child, due))
                .isPresent();
    }

    @Test
    void aLaunchIsMadeOnceEvenIfItsChildIsPurged() {
        JobOutline parent = periodic(false);
        assertThat(launch(parent, NOON)).isTrue();
        assertThat(launch(parent, NOON)).isFalse();
        JobKey child = ChildRules.children(books.state, parent.key())
                .findFirst()
                .orElseThrow()
                .key();
        books.commit(draft -> JobRules.stop(draft, child, true, false));
        assertThat(launch(parent, NOON)).isFalse();
        assertThat(launch(parent, NOON.plusSeconds(3600))).isTrue();
    }

    @Test
    void anOverlappingLaunchIsSkippedForGood() {
        JobOutline parent = periodic(true);
        assertThat(launch(parent, NOON)).isTrue();
        assertThat(launch(parent, NOON.plusSeconds(3600))).isFalse();
        books.run(draft -> ChildRules.children(draft.state(), parent.key())
                .forEach(it -> JobRules.stop(draft, it.key(), false, false)));
        assertThat(launch(parent, NOON.plusSeconds(3600))).isFalse();
        assertThat(launch(parent, NOON.plusSeconds(7200))).isTrue();
    }

    @Test
    void aStoppedJobHasNoScheduleAndStartsAfreshLater() {
        JobOutline parent = periodic(false);
        Instant first =
                books.state.table(Kind.LAUNCH).all().findFirst().orElseThrow().until();
        books.commit(draft -> JobRules.stop(draft, parent.key(), false, false));
        assertThat(books.state.table(Kind.LAUNCH).all()).isEmpty();
        assertThatThrownBy(() -> launch(parent, NOON)).hasMessageContaining("has just changed");
        assertThat(launch(periodic(false), first.plusSeconds(1))).isFalse();
    }

    @Test
    void aTokenDispatchesOnce() {
        JobOutline parent = books.submit("mail", "a");
        List<String> ids = Stream.of("x", "y", "x", "", "")
                .map(token -> Books.outline("mail/dispatch-" + books.random.nextInt(), "c")
                        .withParentId("mail")
                        .withDispatchIdempotencyToken(token))
                .map(child -> books.commit(draft -> ChildRules.dispatch(draft, parent, child))
                        .job()
                        .id())
                .toList();
        assertThat(ids.get(2)).isEqualTo(ids.get(0));
        assertThat(ChildRules.children(books.state, parent.key())).hasSize(4);
    }

    @Test
    void appliedMetaOutlivesTheAgent() {
        Node node = books.join("birch", "10.0.0.1", "p", 0);
        books.commit(draft -> NodeMetaRules.apply(draft, node.id(), Map.of("rack", "r1", "tier", "web"), Set.of()));
        books.commit(draft -> NodeMetaRules.apply(draft, node.id(), Map.of(), Set.of("tier")));
        assertThat(books.join("birch", "10.0.0.1", "restarted", 0).meta()).isEqualTo(Map.of("rack", "r1"));
    }
}

package dev.caravan.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.events.cluster.Event;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.namespaces.NamespaceRules;
import dev.caravan.ledger.publish.PublicEvents;
import dev.caravan.ledger.state.Draft;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.JobStatus;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class JobRulesTest {
    private final TestLedger ledger = new TestLedger(1);

    private void submitAt(long index, String spec) {
        ledger.commit(draft -> JobRules.register(
                draft, TestLedger.outline("web", spec), OptionalLong.of(index), Trigger.JOB_REGISTER));
    }

    @Test
    void anUnchangedJobKeepsItsVersionButIsEvaluated() {
        JobOutline first = ledger.submit("web", "a");
        assertThat(ledger.submit("web", "a")).isEqualTo(first);
        assertThat(ledger.state.table(Kind.EVALUATION).all()).hasSize(2);
        assertThat(ledger.submit("web", "b").version()).isEqualTo(1);
        assertThat(ledger.state.versions(first.key()))
                .extracting(it -> it.specHash().value())
                .containsExactly("b", "a");
    }

    @Test
    void aStaleIndexIsRefusedAndLeavesNoTrace() {
        submitAt(0, "a");
        long seen = ledger.job("web").jobModifyIndex();
        submitAt(seen, "b");
        long index = ledger.state.index();
        assertThatThrownBy(() -> submitAt(seen, "c")).hasMessageStartingWith("Enforcing job modify index");
        assertThatThrownBy(() -> submitAt(0, "c")).hasMessageContaining("already exists");
        assertThat(ledger.state.index()).isEqualTo(index);
    }

    @Test
    void stoppingEndsAllocationsAndTheirRegistrationsInOneCommit() {
        JobOutline job = ledger.submit("web", "a");
        Allocation allocation = ledger.place(job, ledger.join("birch", "10.0.0.1", "p", 0));
        assertThat(ledger.job("web").status()).isEqualTo(JobStatus.RUNNING);

        ledger.commit(draft -> JobRules.stop(draft, job.key(), false, false));

        assertThat(ledger.now(allocation).desiredStatus()).isEqualTo(DesiredStatus.STOP);
        assertThat(ledger.now(allocation).registrationIndex()).isEqualTo(ledger.state.index());
        assertThat(ledger.job("web").status()).isEqualTo(JobStatus.DEAD);
        assertThat(ledger.submit("web", "a").version()).isEqualTo(2);
    }

    @Test
    void aPurgedJobStartsAgainFromNothing() {
        ledger.submit("web", "a");
        JobOutline old = ledger.submit("web", "b");
        ledger.commit(draft -> JobRules.stop(draft, old.key(), true, false));
        assertThat(ledger.state.versions(old.key())).isEmpty();
        assertThat(PublicEvents.of(ledger.commits.getLast()))
                .filteredOn(Event::deleted)
                .extracting(Event::key)
                .containsExactly("web");

        JobOutline again = ledger.submit("web", "b");
        assertThat(again.version()).isZero();
        assertThat(again.createIndex()).isGreaterThan(old.createIndex());
    }

    @Test
    void aNamespaceMustExistAndOutliveItsJobs() {
        JobOutline job = TestLedger.outline("web", "a").withNamespace("shop");
        Function<Draft, ?> submit = draft -> JobRules.register(draft, job, OptionalLong.empty(), Trigger.JOB_REGISTER);
        assertThatThrownBy(() -> ledger.commit(submit)).hasMessageContaining("nonexistent namespace \"shop\"");
        ledger.commit(draft -> NamespaceRules.put(draft, "shop", "", Map.of()));
        ledger.commit(submit);
        assertThatThrownBy(() -> ledger.commit(draft -> NamespaceRules.delete(draft, "shop")))
                .hasMessageContaining("web");
        ledger.commit(draft -> JobRules.stop(draft, job.key(), false, false));
        ledger.commit(draft -> NamespaceRules.delete(draft, "shop"));
        assertThat(ledger.state.namespace("shop")).isEmpty();
    }
}

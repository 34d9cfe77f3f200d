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
    private final Books books = new Books(1);

    private void submitAt(long index, String spec) {
        books.commit(draft ->
                JobRules.register(draft, Books.outline("web", spec), OptionalLong.of(index), Trigger.JOB_REGISTER));
    }

    @Test
    void anUnchangedJobKeepsItsVersionButIsEvaluated() {
        JobOutline first = books.submit("web", "a");
        assertThat(books.submit("web", "a")).isEqualTo(first);
        assertThat(books.state.table(Kind.EVALUATION).all()).hasSize(2);
        assertThat(books.submit("web", "b").version()).isEqualTo(1);
        assertThat(books.state.versions(first.key()))
                .extracting(it -> it.specHash().value())
                .containsExactly("b", "a");
    }

    @Test
    void aStaleIndexIsRefusedAndLeavesNoTrace() {
        submitAt(0, "a");
        long seen = books.job("web").jobModifyIndex();
        submitAt(seen, "b");
        long index = books.state.index();
        assertThatThrownBy(() -> submitAt(seen, "c")).hasMessageStartingWith("Enforcing job modify index");
        assertThatThrownBy(() -> submitAt(0, "c")).hasMessageContaining("already exists");
        assertThat(books.state.index()).isEqualTo(index);
    }

    @Test
    void stoppingEndsAllocationsAndTheirRegistrationsInOneCommit() {
        JobOutline job = books.submit("web", "a");
        Allocation allocation = books.place(job, books.join("birch", "10.0.0.1", "p", 0));
        assertThat(books.job("web").status()).isEqualTo(JobStatus.RUNNING);

        books.commit(draft -> JobRules.stop(draft, job.key(), false, false));

        assertThat(books.now(allocation).desiredStatus()).isEqualTo(DesiredStatus.STOP);
        assertThat(books.now(allocation).registrationIndex()).isEqualTo(books.state.index());
        assertThat(books.job("web").status()).isEqualTo(JobStatus.DEAD);
        assertThat(books.submit("web", "a").version()).isEqualTo(2);
    }

    @Test
    void aPurgedJobStartsAgainFromNothing() {
        books.submit("web", "a");
        JobOutline old = books.submit("web", "b");
        books.commit(draft -> JobRules.stop(draft, old.key(), true, false));
        assertThat(books.state.versions(old.key())).isEmpty();
        assertThat(PublicEvents.of(books.commits.getLast()))
                .filteredOn(Event::deleted)
                .extracting(Event::key)
                .containsExactly("web");

        JobOutline again = books.submit("web", "b");
        assertThat(again.version()).isZero();
        assertThat(again.createIndex()).isGreaterThan(old.createIndex());
    }

    @Test
    void aNamespaceMustExistAndOutliveItsJobs() {
        JobOutline job = Books.outline("web", "a").withNamespace("shop");
        Function<Draft, ?> submit = draft -> JobRules.register(draft, job, OptionalLong.empty(), Trigger.JOB_REGISTER);
        assertThatThrownBy(() -> books.commit(submit)).hasMessageContaining("nonexistent namespace \"shop\"");
        books.commit(draft -> NamespaceRules.put(draft, "shop", "", Map.of()));
        books.commit(submit);
        assertThatThrownBy(() -> books.commit(draft -> NamespaceRules.delete(draft, "shop")))
                .hasMessageContaining("web");
        books.commit(draft -> JobRules.stop(draft, job.key(), false, false));
        books.commit(draft -> NamespaceRules.delete(draft, "shop"));
        assertThat(books.state.namespace("shop")).isEmpty();
    }
}

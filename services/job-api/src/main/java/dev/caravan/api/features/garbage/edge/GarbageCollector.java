package dev.caravan.api.features.garbage.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.features.names.edge.NameGuard;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.History;
import dev.caravan.api.store.edge.Leadership;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.garbage.Garbage;
import dev.caravan.ledger.garbage.GarbageRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.kind.Kind;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** The garbage collector moves finished work to history, and drops old history, while this replica is the leader. */
@Singleton
class GarbageCollector {
    private static final Logger LOG = Logger.getLogger(GarbageCollector.class);

    /** Commits are small, so that other writes are not kept waiting. */
    private static final int JOBS_PER_COMMIT = 100;

    private final Store store;
    private final History history;
    private final Leadership leadership;
    private final JobApiConfig.Gc settings;
    private final NameGuard names;
    private final Thread thread = Thread.ofVirtual().name("collector").unstarted(this::run);

    GarbageCollector(Store store, History history, Leadership leadership, JobApiConfig settings, NameGuard names) {
        this.names = names;
        this.store = store;
        this.history = history;
        this.leadership = leadership;
        this.settings = settings.gc();
    }

    void start(@Observes StartupEvent started) {
        thread.start();
    }

    void stop(@Observes ShutdownEvent stopping) {
        thread.interrupt();
    }

    /** This method blocks. The search is made on a copy of the state, and each commit decides again for what it found. */
    void collect(Garbage garbage) {
        State state = store.state();
        Garbage.jobsIn(state)
                .filter(job -> !garbage.of(state, job).isEmpty())
                .gather(Gatherers.windowFixed(JOBS_PER_COMMIT))
                .forEach(jobs -> commit(draft -> jobs.stream()
                        .mapToInt(job -> GarbageRules.collectJob(draft, garbage, job))
                        .sum()));
        state.table(Kind.NODE)
                .all()
                .filter(node -> garbage.includes(state, node))
                .forEach(node -> commit(draft -> GarbageRules.collectNode(draft, garbage, node.id())));
        history.trim(Instant.now().minus(settings.retention()), namedBlobs(store.state()))
                .await()
                .indefinitely();
        names.releaseUnused();
    }

    private void run() {
        try {
            while (true) {
                Thread.sleep(settings.interval());
                Instant now = Instant.now();
                try {
                    if (leadership.isLeading()) {
                        collect(new Garbage(
                                now.minus(settings.workAge()),
                                now.minus(settings.jobAge()),
                                now.minus(settings.nodeAge())));
                    }
                } catch (RuntimeException e) {
                    LOG.warnf("Garbage collection failed, and will be tried again: %s", e.toString());
                }
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private void commit(Function<Draft, Integer> rule) {
        store.commit(Write.of(rule)).await().indefinitely();
    }

    private static Stream<SpecHash> namedBlobs(State state) {
        return Stream.concat(
                Stream.concat(
                                state.table(Kind.JOB).all(),
                                state.table(Kind.VERSION).all())
                        .flatMap(job -> Stream.concat(Stream.of(job.specHash()), Stream.ofNullable(job.sourceHash()))),
                state.table(Kind.ALLOCATION).all().map(Allocation::specHash));
    }
}

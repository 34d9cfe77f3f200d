package dev.caravan.api.store.delivery.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.delivery.Envelope;
import dev.caravan.api.store.edge.Leadership;
import dev.caravan.api.store.edge.Marks;
import dev.caravan.api.store.edge.Outbox;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.state.Commit;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.jboss.logging.Logger;

/** Carries the outbox to Kafka, in order and at least once, while this replica leads. A commit wakes it. */
@Singleton
class Relay {
    private static final Logger LOG = Logger.getLogger(Relay.class);
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration RETRY = Duration.ofMillis(200);
    private static final int TICKS_PER_TRIM = 60;

    private final Store store;
    private final Leadership leadership;
    private final Marks marks;
    private final Outbox outbox;
    private final Publisher publisher;
    private final Duration retention;
    private final Thread thread = Thread.ofVirtual().name("relay").unstarted(this::run);

    // Only the relay's thread writes these.
    private String timeline = "";
    private volatile long relayed;
    private long saved;
    private long ticks;
    private boolean failing;

    Relay(Store store, Leadership leadership, Marks marks, Outbox outbox, Publisher publisher, JobApiConfig settings) {
        this.store = store;
        this.leadership = leadership;
        this.marks = marks;
        this.outbox = outbox;
        this.publisher = publisher;
        this.retention = settings.eventRetention();
    }

    void measure(@Observes StartupEvent started, MeterRegistry meters) {
        Gauge.builder("caravan.relay.leading", () -> leadership.isLeading() ? 1 : 0)
                .description("1 on the one replica that relays the outbox")
                .register(meters);
        Gauge.builder(
                        "caravan.relay.backlog",
                        () -> leadership.isLeading() ? store.state().index() - relayed : 0)
                .description("Commits that Kafka does not have yet")
                .register(meters);
    }

    void start(@Observes StartupEvent started) {
        thread.start();
    }

    void stop(@Observes ShutdownEvent stopping) {
        thread.interrupt();
    }

    private void run() {
        try {
            while (true) {
                if (leadership.isLeading()) {
                    relayWhileLeading();
                }
                Thread.sleep(RETRY);
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private void relayWhileLeading() throws InterruptedException {
        try {
            publisher.createTopics();
            resume();
            long nextTick = System.nanoTime();
            while (leadership.isLeading() && timeline.equals(store.state().timeline())) {
                long untilTick = nextTick - System.nanoTime();
                if (untilTick > 0) {
                    relayNext(Duration.ofNanos(untilTick));
                } else {
                    tick();
                    nextTick = System.nanoTime() + TICK.toNanos();
                }
            }
        } catch (ExecutionException | RuntimeException e) {
            if (!failing && !Thread.currentThread().isInterrupted()) {
                LOG.warnf("Cannot relay to Kafka, and will keep trying; nothing is lost meanwhile: %s", e.toString());
            }
            failing = true;
        }
    }

    /** From where the last leader is known to have come, or this replica if that is further. */
    private void resume() {
        String current = store.state().timeline();
        saved = marks.get(Marks.Mark.RELAYED).await().indefinitely();
        relayed = current.equals(timeline) ? Math.max(relayed, saved) : saved;
        timeline = current;
    }

    private void relayNext(Duration patience) throws InterruptedException, ExecutionException {
        long from = relayed;
        List<Commit> commits = store.await(Watch.ANY_COMMIT, from, patience)
                .chain(() -> store.commitsAfter(from))
                .await()
                .indefinitely();
        if (!commits.isEmpty()) {
            publisher.send(commits.stream()
                    .flatMap(commit -> Envelope.of(timeline, commit).stream())
                    .toList());
            relayed = commits.getLast().index();
        }
    }

    /** The writes here are not waited for: a commit may be waiting, and the next tick repeats them. */
    private void tick() throws InterruptedException, ExecutionException {
        publisher.send(Envelope.ticks(timeline, relayed));
        if (failing) {
            LOG.info("Relaying to Kafka again");
            failing = false;
        }
        if (relayed != saved) {
            saved = relayed;
            marks.set(Marks.Mark.RELAYED, relayed).subscribe().with(_ -> {}, LOG::debug);
        }
        if (++ticks % TICKS_PER_TRIM == 0) {
            outbox.trim(Instant.now().minus(retention), relayed).subscribe().with(_ -> {}, LOG::debug);
        }
    }
}

package dev.caravan.api.store.delivery.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.delivery.KafkaMessage;
import dev.caravan.api.store.delivery.Relay;
import dev.caravan.api.store.edge.Leadership;
import dev.caravan.api.store.edge.Outbox;
import dev.caravan.api.store.edge.Store;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;

/** The relay runner gives the {@link Relay} a thread, Kafka and the outbox. */
@Singleton
class RelayRunner implements Relay.Effects {
    private final Store store;
    private final Outbox outbox;
    private final KafkaPublisher kafka;
    private final KafkaReceipts receipts;
    private final Duration retention;
    private final Relay relay;
    private final Thread thread = Thread.ofVirtual().name("relay").unstarted(this::run);

    RelayRunner(
            Store store,
            Leadership leadership,
            Outbox outbox,
            KafkaPublisher kafka,
            KafkaReceipts receipts,
            JobApiConfig settings) {
        this.store = store;
        this.outbox = outbox;
        this.kafka = kafka;
        this.receipts = receipts;
        this.retention = settings.eventRetention();
        this.relay = new Relay(
                store.committer(),
                store.receipts(),
                leadership.election(),
                this,
                System::nanoTime,
                System.getLogger(Relay.class.getName()));
    }

    void start(@Observes StartupEvent started, Leadership leadership, MeterRegistry meters) {
        Gauge.builder("caravan.relay.leading", () -> leadership.isLeading() ? 1 : 0)
                .description("1 on the one replica that relays the outbox")
                .register(meters);
        Gauge.builder("caravan.relay.backlog", relay::backlog)
                .description("Commits that Kafka does not have yet")
                .register(meters);
        thread.start();
    }

    void stop(@Observes ShutdownEvent stopping) {
        thread.interrupt();
    }

    private void run() {
        try {
            while (true) {
                Thread.sleep(relay.step().get());
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public CompletableFuture<?> awaitCommit(long index, Duration timeout) {
        return store.await(Watch.ANY_COMMIT, index, timeout).subscribeAsCompletionStage();
    }

    @Override
    public CompletableFuture<?> createTopics() {
        return CompletableFuture.runAsync(kafka::createTopics, Thread::startVirtualThread);
    }

    @Override
    public CompletableFuture<?> send(Stream<KafkaMessage> messages) {
        return CompletableFuture.runAsync(() -> kafka.send(messages.toList()), Thread::startVirtualThread);
    }

    @Override
    public CompletableFuture<List<String>> lastReceipts() {
        return CompletableFuture.supplyAsync(receipts::last, Thread::startVirtualThread);
    }

    @Override
    public CompletableFuture<Long> savedPosition() {
        return outbox.relayed().subscribeAsCompletionStage();
    }

    @Override
    public CompletableFuture<?> savePosition(String timeline, long index) {
        return outbox.markRelayed(timeline, index).subscribeAsCompletionStage();
    }

    @Override
    public CompletableFuture<?> trimOutbox() {
        return outbox.trim(Instant.now().minus(retention)).subscribeAsCompletionStage();
    }
}

package dev.caravan.api.store.simulation;

import dev.caravan.api.store.Journal;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.delivery.KafkaMessage;
import dev.caravan.api.store.delivery.Relay;
import dev.caravan.events.Topics;
import dev.caravan.events.cluster.EventFrame;
import dev.caravan.events.trust.Receipts;
import dev.caravan.ledger.state.State;
import dev.caravan.model.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** These effects stand for the edge's {@code RelayRunner}, and for Kafka. */
final class SimulatedRelayEffects implements Relay.Effects {
    private static final int LAST_RECORDS = 8;

    private final SimulatedReplica replica;
    private final World world;
    private final Agenda agenda;
    private final SimulatedDatabase database;

    SimulatedRelayEffects(SimulatedReplica replica, World world) {
        this.replica = replica;
        this.world = world;
        this.agenda = world.agenda();
        this.database = world.database();
    }

    @Override
    public CompletableFuture<?> awaitCommit(long index, Duration timeout) {
        CompletableFuture<State> woken = replica.committer().replica().await(Watch.ANY_COMMIT, index);
        replica.after(timeout.toMillis(), () -> woken.complete(replica.state()));
        return woken;
    }

    @Override
    public CompletableFuture<?> createTopics() {
        return send(Stream.empty());
    }

    /** Of a send that fails, any of the messages may have been stored. */
    @Override
    public CompletableFuture<?> send(Stream<KafkaMessage> messages) {
        List<KafkaMessage> events =
                messages.filter(it -> it.topic().equals(Topics.CLUSTER_EVENTS)).toList();
        List<EventFrame> frames = events.stream()
                .map(it -> Json.read(it.value(), EventFrame.class))
                .toList();
        world.referee().offeredToKafka(frames);
        var answer = new CompletableFuture<Boolean>();
        agenda.after(agenda.latency(), () -> {
            boolean away = agenda.now() < world.kafkaAwayUntil;
            boolean fails = away || agenda.fault();
            for (int i = 0; i < frames.size(); i++) {
                if (!fails || (!away && agenda.random().nextBoolean())) {
                    world.referee().storedInKafka(frames.get(i));
                    keep(events.get(i).headers().getOrDefault(Receipts.HEADER, ""));
                }
            }
            replica.after(agenda.latency(), () -> {
                var _ = (fails && !world.has(PlantedBug.A_FAILED_SEND_COUNTS_AS_SENT))
                        ? answer.completeExceptionally(new IllegalStateException("Kafka failed"))
                        : answer.complete(true);
            });
        });
        return answer;
    }

    private void keep(String receipt) {
        world.kafkaReceipts.add(receipt);
        if (world.kafkaReceipts.size() > LAST_RECORDS) {
            world.kafkaReceipts.remove();
        }
    }

    @Override
    public CompletableFuture<List<String>> lastReceipts() {
        return send(Stream.empty())
                .thenApply(
                        _ -> world.has(PlantedBug.KAFKA_IS_NOT_ASKED) ? List.of() : List.copyOf(world.kafkaReceipts));
    }

    @Override
    public CompletableFuture<Long> savedPosition() {
        return new Connection(replica, world).call(10_000, database::relayed);
    }

    @Override
    public CompletableFuture<?> savePosition(String timeline, long index) {
        return update(() -> {
            Journal.Head head = database.head();
            if ((head.timeline().equals(timeline) && head.index() >= index && index > database.relayed())
                    || world.has(PlantedBug.THE_POSITION_IS_SAVED_IN_ANY_TIMELINE)) {
                database.markRelayed(index);
            }
        });
    }

    @Override
    public CompletableFuture<?> trimOutbox() {
        return update(() -> database.trimBefore(
                world.has(PlantedBug.THE_OUTBOX_IS_TRIMMED_BY_AGE_ALONE) ? Long.MAX_VALUE : database.relayed()));
    }

    private CompletableFuture<?> update(Runnable onServer) {
        return new Connection(replica, world).call(10_000, () -> {
            onServer.run();
            return true;
        });
    }
}

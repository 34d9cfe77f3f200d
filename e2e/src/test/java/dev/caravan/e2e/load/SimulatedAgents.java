package dev.caravan.e2e.load;

import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.events.Topics;
import dev.caravan.events.feed.AssignmentFeed;
import dev.caravan.events.feed.AssignmentListener;
import dev.caravan.events.feed.NodeView;
import dev.caravan.events.internal.JobApiClient;
import dev.caravan.events.status.AllocationStatus;
import dev.caravan.events.status.Heartbeat;
import dev.caravan.events.status.StatusReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.node.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Speaks for the agents of all nodes: it sends their heartbeats, and reports each new allocation as running. Unlike
 * real agents they share one producer and one consumer, so Kafka's cost for each connection is not simulated. Each
 * report is sent once.
 */
final class SimulatedAgents implements AssignmentListener, AutoCloseable {
    private static final int BEATS_PER_INTERVAL = 20;

    private final Map<NodeId, byte[]> heartbeats = new ConcurrentHashMap<>();
    private final Set<AllocId> running = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2);
    private final KafkaProducer<String, byte[]> producer;
    private final JobApiClient api;
    private final AssignmentFeed feed;
    private int beat;

    SimulatedAgents(LocalCluster cluster) {
        String broker = "127.0.0.1:" + cluster.port(Part.KAFKA);
        producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", broker, "linger.ms", 20, "batch.size", 256 << 10),
                new StringSerializer(),
                new ByteArraySerializer());
        api = new JobApiClient(cluster.url(Part.JOB_API), "");
        feed = new AssignmentFeed(Set.of(), api, this);
        feed.start();
        threads.execute(() -> read(broker));
        long pause = Heartbeat.INTERVAL.toMillis() / BEATS_PER_INTERVAL;
        var _ = threads.scheduleAtFixedRate(this::beat, 0, pause, TimeUnit.MILLISECONDS);
    }

    /** The allocations whose report has come back committed. */
    int running() {
        return running.size();
    }

    @Override
    public void replaced(List<NodeView> nodes) {
        nodes.forEach(view -> changed(view, List.copyOf(view.allocations().values())));
    }

    @Override
    public void changed(NodeView view, List<Allocation> changed) {
        Node node = view.node();
        heartbeats.computeIfAbsent(node.id(), id -> Json.bytes(new Heartbeat.Agent(id, node.session())));
        changed.stream().filter(it -> it.statusRevision() > 0).forEach(it -> running.add(it.id()));
        List<AllocationStatus> started = changed.stream()
                .filter(it -> it.statusRevision() == 0 && it.isLive())
                .map(it -> started(it.id(), it.allocatedResources().tasks().keySet()))
                .toList();
        if (!started.isEmpty()) {
            var report = new StatusReport.FromAgent(node.id(), node.session(), started);
            send(Topics.ALLOCATION_STATUS, node.id(), Json.bytes(report));
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        feed.close();
        api.close();
        producer.close(Duration.ZERO);
    }

    private static AllocationStatus started(AllocId id, Collection<String> tasks) {
        Instant now = Instant.now();
        TaskState state = TaskState.PENDING
                .withState(TaskState.Phase.RUNNING)
                .withStartedAt(now)
                .withEvents(List.of(
                        TaskEvent.of("Received", now, "Task received by client"),
                        TaskEvent.of("Started", now, "Task started by client")));
        Map<String, TaskState> states = tasks.stream().collect(Collectors.toMap(name -> name, _ -> state));
        return new AllocationStatus(id, 1, ClientStatus.RUNNING, "Tasks are running", states, null, false, Map.of());
    }

    private void beat() {
        int turn = beat++ % BEATS_PER_INTERVAL;
        heartbeats.forEach((node, json) -> {
            if (Math.floorMod(node.hashCode(), BEATS_PER_INTERVAL) == turn) {
                send(Topics.HEARTBEATS, node, json);
            }
        });
    }

    private void send(String topic, NodeId node, byte[] json) {
        var _ = producer.send(new ProducerRecord<>(topic, 0, node.value(), json));
    }

    private void read(String broker) {
        try (var consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", broker), new StringDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(List.of(new TopicPartition(Topics.ASSIGNMENTS, 0)));
            while (!threads.isShutdown()) {
                consumer.poll(Duration.ofSeconds(1)).forEach(record -> feed.deliver(record.key(), record.value()));
                feed.room().toCompletableFuture().join();
            }
        }
    }
}

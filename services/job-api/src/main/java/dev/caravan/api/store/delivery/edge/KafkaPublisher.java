package dev.caravan.api.store.delivery.edge;

import dev.caravan.api.store.delivery.KafkaMessage;
import dev.caravan.events.TopicPrefix;
import dev.caravan.events.trust.Seals;
import dev.caravan.model.id.NodeId;
import dev.caravan.runtime.settings.edge.CommonSettings;
import dev.caravan.runtime.traffic.edge.KafkaAccessCheck;
import io.smallrye.common.annotation.Identifier;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka publisher writes to Kafka, and blocks until it has. It uses the client directly: a commit can have a record for each of a
 * thousand nodes, and an emitter would hand each one across two threads.
 */
@Singleton
class KafkaPublisher {
    private static final Logger LOG = Logger.getLogger(KafkaPublisher.class);

    /** An emptied broker would not know an idempotent producer. The relay retries, in order, and readers drop doubles. */
    private static final Map<String, Object> IN_ORDER = Map.of(
            ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, false,
            ProducerConfig.RETRIES_CONFIG, 0,
            ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1,
            ProducerConfig.LINGER_MS_CONFIG, 0,
            ProducerConfig.MAX_BLOCK_MS_CONFIG, 1000,
            ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 5000,
            ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 5000,
            ProducerConfig.BATCH_SIZE_CONFIG, 128 << 10,
            ProducerConfig.BUFFER_MEMORY_CONFIG, 8 << 20);

    private final Map<String, Object> broker = new HashMap<>();
    private final Seals seals;
    private final TopicPrefix prefix;
    private final KafkaAccessCheck access;
    private volatile @Nullable Producer<String, byte[]> producer;

    KafkaPublisher(
            CommonSettings settings,
            KafkaAccessCheck access,
            @Identifier("default-kafka-broker") Map<String, Object> broker) {
        seals = Seals.of(settings.token().orElse(""));
        prefix = new TopicPrefix(settings.topicPrefix().orElse(""));
        this.access = access;
        this.broker.putAll(broker);
        this.broker.put(ProducerConfig.RECONNECT_BACKOFF_MAX_MS_CONFIG, 200);
        this.broker.put(ProducerConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    }

    /** Returns only when every record has succeeded or failed, so that a repeat cannot overtake one. */
    void send(List<KafkaMessage> messages) {
        var sent = new ArrayList<Future<?>>();
        for (KafkaMessage message : messages) {
            if (!message.fits()) {
                LOG.warnf(
                        "A record of %d bytes is too large for Kafka; readers will see a gap and fetch a snapshot",
                        message.value().length);
                continue;
            }
            Future<?> answer = producer().send(record(message));
            sent.add(answer);
            // With Kafka away, each further one would wait in line to fail.
            if (answer.isDone() && answer.state() == Future.State.FAILED) {
                break;
            }
        }
        producer().flush();
        sent.forEach(KafkaPublisher::await);
    }

    /** The relay calls this after each outage too, since Kafka may have come back empty. A topic that cannot be created is reported, and holds up no other. */
    void createTopics() {
        try {
            if (!access.checkNow()) {
                throw new TimeoutException("Kafka does not answer");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CompletionException(e);
        }
    }

    @PreDestroy
    void close() {
        Optional.ofNullable(producer).ifPresent(it -> it.close(Duration.ofSeconds(1)));
    }

    private static void await(Future<?> answer) {
        try {
            answer.get();
        } catch (ExecutionException e) {
            throw new CompletionException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CompletionException(e);
        }
    }

    private ProducerRecord<String, byte[]> record(KafkaMessage message) {
        NodeId node = message.node();
        var record = new ProducerRecord<String, byte[]>(
                prefix.inKafka(message.topic()),
                0,
                node == null ? null : node.value(),
                seals.seal(message.topic(), node, message.value()));
        message.headers().forEach((name, value) -> record.headers().add(name, value.getBytes(StandardCharsets.UTF_8)));
        return record;
    }

    /** The producer is made at first use, because that fails while the broker's name does not resolve. Only the relay calls it. */
    private Producer<String, byte[]> producer() {
        Producer<String, byte[]> made = producer;
        if (made == null) {
            var settings = new HashMap<>(broker);
            settings.putAll(IN_ORDER);
            made = new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer());
            producer = made;
        }
        return made;
    }
}

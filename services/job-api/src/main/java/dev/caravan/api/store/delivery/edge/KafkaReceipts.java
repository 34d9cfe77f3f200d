package dev.caravan.api.store.delivery.edge;

import dev.caravan.events.TopicPrefix;
import dev.caravan.events.Topics;
import dev.caravan.events.trust.Receipts;
import dev.caravan.runtime.settings.edge.CommonSettings;
import io.smallrye.common.annotation.Identifier;
import jakarta.inject.Singleton;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jboss.logging.Logger;

/** This class reads the receipts at the end of {@code cluster-events}, which say how far Kafka has seen the database come. */
@Singleton
class KafkaReceipts {
    private static final Logger LOG = Logger.getLogger(KafkaReceipts.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Duration POLL = Duration.ofMillis(100);
    /** The very last record may be a late one of a former leader. */
    private static final int RECORDS = 8;

    private final Map<String, Object> settings = new HashMap<>();
    private final TopicPartition partition;

    KafkaReceipts(CommonSettings common, @Identifier("default-kafka-broker") Map<String, Object> broker) {
        partition =
                new TopicPartition(new TopicPrefix(common.topicPrefix().orElse("")).inKafka(Topics.CLUSTER_EVENTS), 0);
        settings.putAll(broker);
        settings.remove(ConsumerConfig.GROUP_ID_CONFIG);
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        settings.put(ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG, false);
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        settings.put(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) TIMEOUT.toMillis());
    }

    /** Blocks. A missing right must not stop the relay: the nodes have receipts too. */
    List<String> last() {
        var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        try {
            return last(consumer);
        } catch (AuthorizationException e) {
            LOG.warnf(
                    "job-api's Kafka account lacks the right Read on the topic %s, so only the other services can show"
                            + " that PostgreSQL was restored",
                    partition.topic());
            return List.of();
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private List<String> last(KafkaConsumer<byte[], byte[]> consumer) {
        long deadline = System.nanoTime() + 2 * TIMEOUT.toNanos();
        consumer.assign(List.of(partition));
        consumer.seekToEnd(List.of(partition));
        long end = consumer.position(partition);
        consumer.seek(partition, Math.max(0, end - RECORDS));
        var receipts = new ArrayList<String>();
        while (consumer.position(partition) < end) {
            if (System.nanoTime() - deadline > 0) {
                throw new TimeoutException("Kafka does not give the last records of " + partition.topic());
            }
            consumer.poll(POLL)
                    .forEach(record -> record.headers().headers(Receipts.HEADER).forEach(header -> {
                        if (header.value() != null) {
                            receipts.add(new String(header.value(), StandardCharsets.UTF_8));
                        }
                    }));
        }
        return receipts;
    }
}

package dev.caravan.e2e.events;

import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.events.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads {@code cluster-events} as an outsider would. */
public final class EventTopic implements AutoCloseable {
    private static final List<TopicPartition> PARTITION = List.of(new TopicPartition(Topics.CLUSTER_EVENTS, 0));

    private final KafkaConsumer<String, String> consumer;

    /** From its first record on. */
    public EventTopic(Lab lab) {
        consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", broker(lab)), new StringDeserializer(), new StringDeserializer());
        consumer.assign(PARTITION);
        consumer.seekToBeginning(PARTITION);
    }

    static String broker(Lab lab) {
        return "127.0.0.1:" + lab.cluster().port(Part.KAFKA);
    }

    /** Returns as soon as there is a record, or after a second. */
    public List<ConsumerRecord<String, String>> next() {
        var records = new ArrayList<ConsumerRecord<String, String>>();
        consumer.poll(Duration.ofSeconds(1)).forEach(records::add);
        return records;
    }

    @Override
    public void close() {
        consumer.close();
    }
}

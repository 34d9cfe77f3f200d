package dev.caravan.runtime.traffic.edge;

import io.quarkus.arc.Arc;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * This interceptor shows {@link KafkaTraffic} what a Kafka client sends and receives. Every client makes one, by {@code
 * kafka.interceptor.classes}.
 */
public final class TrafficInterceptor
        implements ProducerInterceptor<Object, byte[]>, ConsumerInterceptor<Object, byte[]> {
    private final KafkaTraffic traffic =
            Arc.container().select(KafkaTraffic.class).get();

    @Override
    public ProducerRecord<Object, byte[]> onSend(ProducerRecord<Object, byte[]> record) {
        traffic.sending(record);
        return record;
    }

    @Override
    public void onAcknowledgement(@Nullable RecordMetadata record, @Nullable Exception failure) {
        if (record != null && failure != null) {
            traffic.sendFailed(record.topic(), failure);
        }
    }

    @Override
    public ConsumerRecords<Object, byte[]> onConsume(ConsumerRecords<Object, byte[]> records) {
        records.partitions().forEach(partition -> traffic.received(partition.topic(), records.records(partition)));
        return records;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}

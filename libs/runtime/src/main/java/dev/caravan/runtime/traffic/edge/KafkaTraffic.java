package dev.caravan.runtime.traffic.edge;

import dev.caravan.events.TopicPrefix;
import dev.caravan.runtime.settings.edge.CommonSettings;
import dev.caravan.runtime.tracing.TraceRecorder;
import dev.caravan.runtime.traffic.KafkaAccount;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.arc.Unremovable;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/**
 * This bean counts a service's Kafka records, times each topic's silence, notes the sends that fail, and carries traces
 * in the headers.
 */
@Singleton
@Unremovable
class KafkaTraffic {
    private static final String TRACE_HEADER = "traceparent";
    private static final Duration MAX_SILENCE = Duration.ofSeconds(5);

    /** A sender repeats itself well within this time, if it still has something to send. */
    private static final Duration REFUSAL_STANDS = Duration.ofSeconds(5);

    private record Refusal(String text, long at) {}

    private final Map<String, Inflow> inflows = new ConcurrentHashMap<>();
    private final Map<String, Counter> outflows = new ConcurrentHashMap<>();
    private final Map<String, Refusal> refusals = new ConcurrentHashMap<>();
    private final MeterRegistry meters;
    private final KafkaAccount account;
    private final TopicPrefix prefix;
    private final @Nullable TraceRecorder traces;
    private volatile long sendFailedAt = System.nanoTime();

    KafkaTraffic(
            MeterRegistry meters,
            CommonSettings settings,
            @ConfigProperty(name = "quarkus.application.name") String service) {
        this.meters = meters;
        account = KafkaAccount.of(service);
        prefix = new TopicPrefix(settings.topicPrefix().orElse(""));
        traces = settings.tracingEndpoint()
                .map(url -> TraceRecorder.sentTo(url, service))
                .orElse(null);
    }

    KafkaAccount account() {
        return account;
    }

    TopicPrefix prefix() {
        return prefix;
    }

    void sending(ProducerRecord<?, byte[]> record) {
        String topic = prefix.plain(record.topic());
        outflows.computeIfAbsent(topic, _ -> meters.counter("caravan.kafka.sent", "topic", topic))
                .increment();
        if (traces != null) {
            traces.sending(topic, record.value(), Instant.now())
                    .forEach(parent -> record.headers().add(TRACE_HEADER, parent.getBytes(StandardCharsets.US_ASCII)));
        }
    }

    void sendFailed(String inKafka, Exception failure) {
        sendFailedAt = System.nanoTime();
        if (failure instanceof RecordTooLargeException
                || failure instanceof RecordBatchTooLargeException
                || failure instanceof InvalidRecordException
                || failure instanceof InvalidTimestampException) {
            // Kafka's own message has sizes and times in it, and would be a new finding each time.
            String text = "The topic " + inKafka + " refuses records with "
                    + failure.getClass().getSimpleName()
                    + ". Check its max.message.bytes, cleanup.policy and message.timestamp settings";
            refusals.put(inKafka, new Refusal(text, sendFailedAt));
        }
    }

    boolean sendFailedSince(long nanoTime) {
        return sendFailedAt - nanoTime > 0;
    }

    /** Returns a sentence for each topic that has lately refused a record for what it was. */
    List<String> refusals() {
        return refusals.values().stream()
                .filter(it -> System.nanoTime() - it.at() < REFUSAL_STANDS.toNanos())
                .map(Refusal::text)
                .toList();
    }

    void received(String inKafka, List<ConsumerRecord<Object, byte[]>> records) {
        String topic = prefix.plain(inKafka);
        Inflow inflow = inflows.computeIfAbsent(topic, Inflow::new);
        inflow.records.increment(records.size());
        inflow.receivedAt = System.nanoTime();
        inflow.lagMillis =
                Math.max(0, System.currentTimeMillis() - records.getLast().timestamp());
        if (traces != null) {
            for (ConsumerRecord<Object, byte[]> record : records) {
                var parents = new ArrayList<String>();
                record.headers()
                        .headers(TRACE_HEADER)
                        .forEach(it -> parents.add(new String(it.value(), StandardCharsets.US_ASCII)));
                traces.received(topic, record.value(), parents, Instant.now());
            }
        }
    }

    /** Returns the time since the topic's last Kafka record, or empty if none has come yet. */
    Optional<Duration> silence(String topic) {
        return Optional.ofNullable(inflows.get(topic)).map(Inflow::silence);
    }

    /** Returns the topics on which job-api's heads should arrive, and do not. */
    List<String> silentTopics() {
        return account.topicsWithHeads().stream()
                .filter(topic -> silence(topic)
                        .filter(it -> it.compareTo(MAX_SILENCE) < 0)
                        .isEmpty())
                .toList();
    }

    @PreDestroy
    void close() {
        if (traces != null) {
            traces.close();
        }
    }

    private final class Inflow {
        final Counter records;
        volatile long receivedAt = System.nanoTime();
        volatile long lagMillis;

        Inflow(String topic) {
            records = meters.counter("caravan.kafka.received", "topic", topic);
            Gauge.builder("caravan.kafka.lag", () -> lagMillis / 1000.0)
                    .description("How old the last record was when it was read")
                    .baseUnit("seconds")
                    .tag("topic", topic)
                    .register(meters);
            Gauge.builder("caravan.kafka.silence", () -> silence().toMillis() / 1000.0)
                    .description("The time since the last record was read")
                    .baseUnit("seconds")
                    .tag("topic", topic)
                    .register(meters);
        }

        Duration silence() {
            return Duration.ofNanos(System.nanoTime() - receivedAt);
        }
    }
}

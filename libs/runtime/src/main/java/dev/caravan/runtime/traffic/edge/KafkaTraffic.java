package dev.caravan.runtime.traffic.edge;

import dev.caravan.runtime.settings.edge.CommonSettings;
import dev.caravan.runtime.tracing.TraceRecorder;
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
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/** This bean counts a service's Kafka records, times each topic's silence, and carries traces in the headers. */
@Singleton
@Unremovable
class KafkaTraffic {
    private static final String TRACE_HEADER = "traceparent";

    private final Map<String, Inflow> inflows = new ConcurrentHashMap<>();
    private final Map<String, Counter> outflows = new ConcurrentHashMap<>();
    private final MeterRegistry meters;
    private final @Nullable TraceRecorder traces;

    KafkaTraffic(
            MeterRegistry meters,
            CommonSettings settings,
            @ConfigProperty(name = "quarkus.application.name") String service) {
        this.meters = meters;
        traces = settings.tracingEndpoint()
                .map(url -> TraceRecorder.sentTo(url, service))
                .orElse(null);
    }

    void sending(ProducerRecord<?, byte[]> record) {
        outflows.computeIfAbsent(record.topic(), topic -> meters.counter("caravan.kafka.sent", "topic", topic))
                .increment();
        if (traces != null) {
            traces.sending(record.topic(), record.value(), Instant.now())
                    .forEach(parent -> record.headers().add(TRACE_HEADER, parent.getBytes(StandardCharsets.US_ASCII)));
        }
    }

    void received(String topic, List<ConsumerRecord<Object, byte[]>> records) {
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

package dev.caravan.runtime.tracing;

import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.IdGenerator;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Stream;

/**
 * The trace recorder writes one service's spans. A span runs from receiving news of an evaluation or allocation to
 * sending a Kafka record about it. Many of them share a commit and so a Kafka record, which has a W3C {@code
 * traceparent} for each. A trace's id is its evaluation's, which is how a reader tells them apart, and how a person
 * finds one.
 */
public final class TraceRecorder implements AutoCloseable {
    private record Received(SpanContext parent, String topic, Instant at) {}

    private static final int MAX_REMEMBERED = 20_000;
    private static final int MAX_TRACES_PER_RECORD = 64;

    /** What happens to an allocation later is no part of placing and starting it. */
    private static final Duration REMEMBER_FOR = Duration.ofMinutes(5);

    private final SequencedMap<String, Received> received = new LinkedHashMap<>();
    private final ChosenIds ids = new ChosenIds();
    private final SdkTracerProvider provider;
    private final Tracer tracer;

    TraceRecorder(SpanProcessor spans, String service) {
        provider = SdkTracerProvider.builder()
                .setResource(Resource.create(Attributes.of(AttributeKey.stringKey("service.name"), service)))
                .setIdGenerator(ids)
                .addSpanProcessor(spans)
                .build();
        tracer = provider.get("caravan");
    }

    public static TraceRecorder sentTo(URI receiver, String service) {
        var exporter =
                OtlpHttpSpanExporter.builder().setEndpoint(receiver.toString()).build();
        return new TraceRecorder(
                BatchSpanProcessor.builder(exporter)
                        .setScheduleDelay(Duration.ofSeconds(1))
                        .build(),
                service);
    }

    public synchronized void received(String topic, byte[] record, List<String> traceparents, Instant now) {
        Map<String, SpanContext> parents = new HashMap<>();
        traceparents.forEach(header -> parse(header).ifPresent(it -> parents.put(it.getTraceId(), it)));
        if (parents.isEmpty()) {
            return;
        }
        for (TraceSubject subject : TraceSubject.in(topic, record)) {
            traceOf(subject)
                    .map(parents::get)
                    .ifPresent(parent -> received.putLast(subject.id(), new Received(parent, topic, now)));
        }
        while (received.size() > MAX_REMEMBERED) {
            received.pollFirstEntry();
        }
    }

    /** Returns the record's {@code traceparent} headers. */
    public synchronized List<String> sending(String topic, byte[] record, Instant now) {
        var headers = new LinkedHashMap<String, String>();
        for (TraceSubject subject : TraceSubject.in(topic, record)) {
            String trace = traceOf(subject).orElse(null);
            if (trace != null && !headers.containsKey(trace) && headers.size() < MAX_TRACES_PER_RECORD) {
                begin(subject, trace, topic, now).ifPresent(span -> {
                    span.end(now);
                    headers.put(
                            trace, "00-" + trace + "-" + span.getSpanContext().getSpanId() + "-01");
                });
            }
        }
        return List.copyOf(headers.values());
    }

    @Override
    public void close() {
        provider.close();
    }

    private Optional<Span> begin(TraceSubject subject, String trace, String topic, Instant now) {
        Received cause = Stream.of(subject.id(), String.valueOf(subject.evaluation()))
                .map(received::get)
                .filter(it -> it != null
                        && it.parent().getTraceId().equals(trace)
                        && now.isBefore(it.at().plus(REMEMBER_FOR)))
                .findFirst()
                .orElse(null);
        Instant start = cause == null ? subject.requestedAt() : cause.at();
        if (start == null) {
            return Optional.empty();
        }
        ids.trace = trace;
        return Optional.of(tracer.spanBuilder((cause == null ? "request" : cause.topic()) + " to " + topic)
                .setParent(cause == null ? Context.root() : Context.root().with(Span.wrap(cause.parent())))
                .setSpanKind(SpanKind.PRODUCER)
                .setAttribute("messaging.system", "kafka")
                .setAttribute("messaging.destination.name", topic)
                .setAttribute("caravan.subject", subject.id())
                .setStartTimestamp(start)
                .startSpan());
    }

    private Optional<String> traceOf(TraceSubject subject) {
        return Optional.ofNullable(subject.evaluation())
                .map(id -> id.value().replace("-", ""))
                .or(() -> Optional.ofNullable(received.get(subject.id()))
                        .map(it -> it.parent().getTraceId()));
    }

    private static Optional<SpanContext> parse(String traceparent) {
        return Optional.of(traceparent.split("-", -1))
                .filter(fields -> fields.length == 4)
                .map(fields -> SpanContext.createFromRemoteParent(
                        fields[1], fields[2], TraceFlags.getSampled(), TraceState.getDefault()))
                .filter(SpanContext::isValid);
    }

    private static final class ChosenIds implements IdGenerator {
        String trace = "";

        @Override
        public String generateTraceId() {
            return trace;
        }

        @Override
        public String generateSpanId() {
            return IdGenerator.random().generateSpanId();
        }
    }
}

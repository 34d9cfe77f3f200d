package dev.caravan.events.cluster;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import dev.caravan.events.plan.PlanOutcome;
import dev.caravan.model.json.Prewritten;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Readers;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** A payload is a published record, or a plan's outcome, under the name that says which: {@code {"Job": {...}}}. */
@JsonSerialize(using = Payload.Writer.class)
@JsonDeserialize(using = Payload.Reader.class)
public record Payload(String member, Object value) {
    /** The topic, and the member, of a plan's outcome. It is the one event that is not about a record. */
    public static final String PLAN = "Plan";

    private static final Map<String, Kind<?>> KINDS = Kind.all()
            .filter(kind -> kind.publication().isPresent())
            .collect(Collectors.toUnmodifiableMap(Payload::memberOf, kind -> kind));

    public static <V> Payload of(Kind<V> kind, V value) {
        return new Payload(
                memberOf(kind),
                Objects.requireNonNull(kind.publication().orElseThrow().shown().apply(value)));
    }

    public static Payload of(PlanOutcome outcome) {
        return new Payload(PLAN, outcome);
    }

    /** Empty for a plan's outcome. */
    public Optional<Kind<?>> kind() {
        return Optional.ofNullable(KINDS.get(member));
    }

    public Readers readers() {
        return kind().map(kind -> kind.readersOf(value)).orElse(Readers.MANAGEMENT);
    }

    private static String memberOf(Kind<?> kind) {
        return kind.publication().orElseThrow().member();
    }

    static final class Writer extends JsonSerializer<Payload> {
        @Override
        public void serialize(Payload payload, JsonGenerator out, SerializerProvider provider) throws IOException {
            out.writeStartObject();
            out.writeFieldName(payload.member());
            Prewritten.write(payload.value(), out, provider);
            out.writeEndObject();
        }
    }

    static final class Reader extends JsonDeserializer<Payload> {
        @Override
        public Payload deserialize(JsonParser in, DeserializationContext context) throws IOException {
            String member = Objects.requireNonNullElse(in.nextFieldName(), "");
            Kind<?> kind = KINDS.get(member);
            if (kind == null && !member.equals(PLAN)) {
                return context.reportInputMismatch(this, "no event holds a \"%s\"", member);
            }
            in.nextToken();
            Class<?> type = kind == null ? PlanOutcome.class : kind.type();
            Object value = context.readValue(in, type);
            if (in.nextFieldName() != null) {
                return context.reportInputMismatch(this, "a payload has one member");
            }
            return new Payload(member, value);
        }
    }
}

package dev.caravan.model.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.caravan.model.text.Texts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * This class holds the one JSON dialect of the API, the topics and the stores: Nomad's names, durations in nanoseconds and instants in
 * RFC 3339. Unknown members are skipped, and a missing one reads as its declared default.
 */
public final class Json {
    public static final ObjectMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(new NomadNames())
            .addModule(new JavaTimeModule())
            .addModules(accelerators())
            .addModule(new SimpleModule()
                    .addSerializer(Duration.class, new NanosWriter())
                    .addKeySerializer(String.class, new KeyWriter())
                    .addDeserializer(Duration.class, new NanosReader())
                    .setSerializerModifier(new AbsentIds())
                    .setDeserializerModifier(new RecordReader.Modifier()))
            .addModule(new SimpleModule().setSerializerModifier(new LaterMembers()))
            // A record's helper named isX() is not one of its members.
            .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    /** This reader leaves null for a missing member of the first format, so that its caller can refuse that. */
    public static final ObjectReader WITHOUT_DEFAULTS = MAPPER.reader().withAttribute(RecordReader.NO_DEFAULTS, true);

    private Json() {}

    /** Blackbird replaces reflection by generated code. The services have it; a command that lives for 300 ms does not. */
    private static List<com.fasterxml.jackson.databind.Module> accelerators() {
        return ServiceLoader.load(com.fasterxml.jackson.databind.Module.class, Json.class.getClassLoader()).stream()
                .filter(provider -> provider.type().getSimpleName().equals("BlackbirdModule"))
                .map(ServiceLoader.Provider::get)
                .toList();
    }

    public static byte[] bytes(@Nullable Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String text(@Nullable Object value) {
        return new String(bytes(value), StandardCharsets.UTF_8);
    }

    public static ObjectNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    /** Throws {@link UncheckedIOException} unless the bytes hold such a value. */
    public static <T> T read(byte[] json, Class<T> type) {
        try {
            T value = MAPPER.readValue(json, type);
            if (value == null) {
                throw new IOException("expected a " + type.getSimpleName() + ", found null");
            }
            return value;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T read(String json, Class<T> type) {
        return read(json.getBytes(StandardCharsets.UTF_8), type);
    }

    /** Jackson would write half of a surrogate pair in a member's name, and then refuse to read the whole document. */
    private static final class KeyWriter extends JsonSerializer<String> {
        @Override
        public void serialize(String key, JsonGenerator out, SerializerProvider provider) throws IOException {
            out.writeFieldName(Texts.wellFormed(key));
        }
    }

    private static final class NanosWriter extends JsonSerializer<Duration> {
        @Override
        public void serialize(Duration value, JsonGenerator out, SerializerProvider provider) throws IOException {
            out.writeNumber(value.toNanos());
        }
    }

    private static final class NanosReader extends JsonDeserializer<Duration> {
        @Override
        public Duration deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return Duration.ofNanos(in.getLongValue());
        }
    }
}

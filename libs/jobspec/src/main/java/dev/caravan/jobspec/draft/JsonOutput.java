package dev.caravan.jobspec.draft;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.caravan.jobspec.schema.Member;
import dev.caravan.jobspec.schema.MemberKind;
import dev.caravan.jobspec.schema.Shape;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * JSON output writes a block draft as API JSON in which, as in Nomad's, an unset member is null where zero would mean
 * something.
 */
public final class JsonOutput {
    private static final JsonFactory FACTORY = new JsonFactory();

    /** Most of the output is the names of members, so each is encoded once. */
    private static final ClassValue<SerializedString[]> NAMES = new ClassValue<>() {
        @Override
        protected SerializedString[] computeValue(Class<?> type) {
            return Stream.of(Shape.of(type).members())
                    .map(member -> new SerializedString(member.jsonName()))
                    .toArray(SerializedString[]::new);
        }
    };

    private JsonOutput() {}

    public static byte[] bytes(BlockDraft draft) {
        var bytes = new ByteArrayOutputStream(8192);
        try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
            block(draft, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void block(BlockDraft draft, JsonGenerator out) throws IOException {
        out.writeStartObject();
        SerializedString[] names = NAMES.get(draft.shape().type());
        for (Member member : draft.shape().members()) {
            if (!member.inJson()) {
                continue;
            }
            out.writeFieldName(names[member.index()]);
            Object value = draft.get(member);
            if (value == null) {
                unset(member, out);
            } else if (value instanceof String text) {
                out.writeString(text);
            } else if (value instanceof Long number) {
                out.writeNumber(number);
            } else if (member.kind() == MemberKind.BLOCK_MAP) {
                out.writeStartObject();
                for (BlockDraft child : draft.blocks(member)) {
                    out.writeFieldName(child.label());
                    block(child, out);
                }
                out.writeEndObject();
            } else {
                value(value, out);
            }
        }
        out.writeEndObject();
    }

    private static void unset(Member member, JsonGenerator out) throws IOException {
        if (!member.kind().isScalar() || member.isTristate()) {
            out.writeNull();
        } else if (member.kind() == MemberKind.STRING) {
            out.writeString("");
        } else {
            value(member.zero(), out);
        }
    }

    private static void value(@Nullable Object value, JsonGenerator out) throws IOException {
        switch (value) {
            case null -> out.writeNull();
            case String text -> out.writeString(text);
            case BlockDraft draft -> block(draft, out);
            case List<?> items -> {
                out.writeStartArray();
                for (Object item : items) {
                    value(item, out);
                }
                out.writeEndArray();
            }
            case Map<?, ?> entries -> {
                out.writeStartObject();
                for (var entry : entries.entrySet()) {
                    out.writeFieldName((String) entry.getKey());
                    value(entry.getValue(), out);
                }
                out.writeEndObject();
            }
            case Boolean flag -> out.writeBoolean(flag);
            case Double number -> out.writeNumber(number);
            default -> out.writeNumber(((Number) value).longValue());
        }
    }
}

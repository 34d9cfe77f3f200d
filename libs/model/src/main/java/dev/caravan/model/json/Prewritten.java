package dev.caravan.model.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.IdentityHashMap;
import java.util.function.Supplier;

/** This writer reuses the JSON of large values that were written already, wherever a serializer calls {@link #write}. */
public final class Prewritten {
    private final IdentityHashMap<Object, Supplier<byte[]>> known = new IdentityHashMap<>();
    private final ObjectWriter writer = Json.MAPPER.writer().withAttribute(Prewritten.class, this);

    public void add(Object value, Supplier<byte[]> json) {
        known.put(value, json);
    }

    /** A value that is written as exactly this JSON. */
    public static Object raw(byte[] json) {
        return new RawValue(new Utf8(json));
    }

    /** The same bytes as {@link Json#bytes}. */
    public byte[] bytes(Object message) {
        try {
            return writer.writeValueAsBytes(message);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For a serializer to call. With any other writer, it writes the value as usual. */
    public static void write(Object value, JsonGenerator out, SerializerProvider provider) throws IOException {
        Supplier<byte[]> json =
                provider.getAttribute(Prewritten.class) instanceof Prewritten all ? all.known.get(value) : null;
        if (json == null) {
            provider.defaultSerializeValue(value, out);
        } else {
            out.writeRawValue(new Utf8(json.get()));
        }
    }

    /** A generator of bytes asks only for the bytes, so the text is never made. */
    private static final class Utf8 extends SerializedString {
        private static final long serialVersionUID = 1;

        Utf8(byte[] bytes) {
            super("");
            _unquotedUTF8Ref = bytes;
        }
    }
}

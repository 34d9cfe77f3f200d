package dev.caravan.model.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PrewrittenTest {
    record Note(String text) {}

    record Letter(
            int number, @JsonSerialize(using = Reuse.class) Note note, boolean last) {}

    static final class Reuse extends JsonSerializer<Object> {
        @Override
        public void serialize(Object value, JsonGenerator out, SerializerProvider provider) throws IOException {
            Prewritten.write(value, out, provider);
        }
    }

    @Test
    void aKnownMemberIsCopiedAndAnotherIsWritten() {
        var known = new Note("é".repeat(20_000));
        var letters = List.of(new Letter(1, known, false), new Letter(2, new Note("\"two\""), true));
        var asked = new AtomicInteger();
        var json = new Prewritten();
        json.add(known, () -> {
            asked.incrementAndGet();
            return Json.bytes(known);
        });

        assertThat(json.bytes(letters)).isEqualTo(Json.bytes(letters));
        assertThat(asked).hasValue(1);
    }
}

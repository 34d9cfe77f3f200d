package dev.caravan.agent.linux;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collection;

/** A supervisor request is what supervisor.pl is asked to run, in the form that it reads. */
final class SupervisorRequest {
    private final ByteArrayOutputStream fields = new ByteArrayOutputStream(4096);

    /** Throws {@link IllegalArgumentException} for a NUL, which no argument or variable of a process can hold. */
    SupervisorRequest add(String key, Object value) {
        String text = value.toString();
        if (text.indexOf(0) >= 0) {
            throw new IllegalArgumentException("a command, an argument or a variable holds a NUL character");
        }
        fields.writeBytes((key + '\0' + text + '\0').getBytes(StandardCharsets.UTF_8));
        return this;
    }

    SupervisorRequest addAll(String key, Collection<?> values) {
        values.forEach(value -> add(key, value));
        return this;
    }

    byte[] bytes() {
        return ByteBuffer.allocate(4 + fields.size())
                .putInt(fields.size())
                .put(fields.toByteArray())
                .array();
    }
}

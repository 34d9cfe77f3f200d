package dev.caravan.model.alloc;

import dev.caravan.model.json.Nanos;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Map;

/**
 * A task event is one entry of a task's history. It is public, so it must hold no secret.
 *
 * @param type Nomad's name for it, such as {@code Started} or {@code Terminated}
 * @param time nanoseconds since 1970
 */
@RecordBuilder
public record TaskEvent(
        String type,
        long time,
        String displayMessage,
        Map<String, String> details,
        boolean failsTask,
        int exitCode,
        int signal)
        implements TaskEventBuilder.With {

    public static TaskEvent of(String type, Instant at, String message) {
        return new TaskEvent(type, Nanos.of(at), message, Map.of(), false, 0, 0);
    }
}

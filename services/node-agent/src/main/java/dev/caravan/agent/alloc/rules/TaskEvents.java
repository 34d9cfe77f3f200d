package dev.caravan.agent.alloc.rules;

import dev.caravan.model.alloc.TaskEvent;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** This class makes task events, and formats durations and failures for their messages. */
public final class TaskEvents {
    private TaskEvents() {}

    /** Formats a duration as a job file does: {@code 1m30s}. */
    public static String duration(Duration duration) {
        return Duration.ofMillis(duration.toMillis()).toString().substring(2).toLowerCase(Locale.ROOT);
    }

    public static String describe(Throwable failure) {
        return failure instanceof FileSystemException || failure.getMessage() == null
                ? failure.toString()
                : failure.getMessage();
    }

    public static TaskEvent now(String type, String message) {
        return TaskEvent.of(type, Instant.now(), message);
    }
}

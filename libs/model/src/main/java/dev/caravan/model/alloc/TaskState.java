package dev.caravan.model.alloc;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A task state is what the agent reports of one task.
 *
 * @param startedAt when the current run began
 * @param events the latest ones, oldest first
 * @param serving whether the agent wants the task's services registered now; it is cleared before a restart or stop
 * @param driverNetwork the current run's own network, if its driver gives it one
 */
@RecordBuilder
public record TaskState(
        Phase state,
        boolean failed,
        int restarts,
        @Nullable Instant lastRestart,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        List<TaskEvent> events,
        boolean serving,
        @Nullable DriverNetwork driverNetwork)
        implements TaskStateBuilder.With {

    public static final TaskState PENDING =
            new TaskState(Phase.PENDING, false, 0, null, null, null, List.of(), false, null);

    public enum Phase {
        @JsonProperty("pending")
        PENDING,
        @JsonProperty("running")
        RUNNING,
        @JsonProperty("dead")
        DEAD
    }
}

package dev.caravan.model.alloc;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.model.format.Since;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A task state is what the agent reports of one task.
 *
 * @param startedAt when the current run began
 * @param events the latest ones, oldest first
 * @param serving whether the agent wants the task's services registered now; it is cleared before a restart or stop
 * @param driverNetwork the current run's own network, if its driver gives it one
 * @param serviceVariables the variables that the task's registrations use and only its node knows, such as those of a
 *     template. They may be secrets, so events and the API leave them out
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
        @Nullable DriverNetwork driverNetwork,
        @Since(2) Map<String, String> serviceVariables)
        implements TaskStateBuilder.With {

    public static final TaskState PENDING =
            new TaskState(Phase.PENDING, false, 0, null, null, null, List.of(), false, null, Map.of());

    /** The JSON of an allocation's service variables has at most this size, over all its tasks. */
    public static final int MAX_SERVICE_VARIABLE_BYTES = 16 * 1024;

    private static final Set<String> ENDINGS = Set.of(
            "Driver Failure",
            "Setup Failure",
            "Failed Validation",
            "Failed Artifact Download",
            "Terminated",
            "Restart Signaled",
            "Network Lost");
    private static final Set<String> VERDICTS = Set.of("Restarting", "Not Restarting");

    /**
     * Finds the event that says why the task last ended or did not start, where the others say what was done about it.
     * Failing that, it gives the latest one.
     */
    public Optional<TaskEvent> cause() {
        return events.reversed().stream()
                .filter(event -> event.type().equals("Evicted"))
                .findFirst()
                .or(this::lastEnding)
                .or(() -> events.reversed().stream().findFirst());
    }

    /** A template, an artifact or a login that fails has an event of its own type, just before the verdict. */
    private Optional<TaskEvent> lastEnding() {
        boolean beforeVerdict = false;
        for (TaskEvent event : events.reversed()) {
            boolean isVerdict = VERDICTS.contains(event.type());
            if (!isVerdict && (beforeVerdict || event.failsTask() || ENDINGS.contains(event.type()))) {
                return Optional.of(event);
            }
            beforeVerdict = isVerdict;
        }
        return Optional.empty();
    }

    public enum Phase {
        @JsonProperty("pending")
        PENDING,
        @JsonProperty("running")
        RUNNING,
        @JsonProperty("dead")
        DEAD
    }
}

package dev.caravan.agent.docker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * This class tells the exits that an engine's own end may have caused. An engine that goes down stops its containers,
 * and their state does not say so. It closes its API first, so only its successor can be asked about them.
 */
record EngineRestarts(EngineClient engine) {
    private static final Duration RETRY = Duration.ofMillis(500);

    /** Returns whether the container ended before the engine that now answers had started. */
    boolean mayHaveEnded(JsonNode container) throws InterruptedException {
        while (true) {
            try {
                Instant finished = timeOf(container.at("/State/FinishedAt"));
                // An engine makes its default bridge anew at each start, after it has dealt with what it found running.
                Optional<JsonNode> bridge = engine.find("/networks/bridge");
                return bridge.isPresent()
                        ? timeOf(bridge.get().path("Created")).isAfter(finished)
                        : !remembersExit(container, finished);
            } catch (EngineClient.ErrorReply | DateTimeParseException cannotTell) {
                return false;
            } catch (IOException away) {
                Thread.sleep(RETRY);
            }
        }
    }

    /** An engine keeps its last events in memory alone. */
    private boolean remembersExit(JsonNode container, Instant finished) throws IOException {
        String filters =
                Json.text(Map.of("container", List.of(container.path("Id").asText()), "event", List.of("die")));
        // The event may follow the exit by a moment, and the answer stays open until then.
        long until = Math.max(finished.getEpochSecond() + 2, Instant.now().getEpochSecond());
        var found = new AtomicBoolean();
        EngineClient.follow(
                engine.open(
                        "GET",
                        "/events?since=1&until=" + until + "&filters=" + EngineClient.escaped(filters),
                        Map.of(),
                        null,
                        Duration.ofMinutes(1)),
                _ -> found.set(true));
        return found.get();
    }

    private static Instant timeOf(JsonNode text) {
        return OffsetDateTime.parse(text.asText()).toInstant();
    }
}

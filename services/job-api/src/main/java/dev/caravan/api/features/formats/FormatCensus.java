package dev.caravan.api.features.formats;

import dev.caravan.model.format.FormatLevel;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A format census is what one replica knows of the processes that hold the format level back. Every process calls
 * job-api at least each 30 seconds, so one that has not been heard for a whole window is not live.
 *
 * @param since when this replica's unbroken run of counts began; before a window has passed, some may be missing
 */
public record FormatCensus(List<LaggingProcess> lagging, Instant since, Instant taken) {
    public static final Duration WINDOW = Duration.ofSeconds(60);
    public static final FormatCensus NONE = new FormatCensus(List.of(), Instant.EPOCH, Instant.EPOCH);

    /** After a longer pause, as when PostgreSQL was away, sightings may have expired without being renewed. */
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);

    private static final int NAMED = 10;

    public FormatCensus next(Collection<LaggingProcess> heard, Instant now) {
        boolean unbroken = !now.isBefore(taken) && now.isBefore(taken.plus(LONGEST_PAUSE));
        return new FormatCensus(
                heard.stream()
                        .filter(it -> it.format() < FormatLevel.HIGHEST)
                        .sorted(LaggingProcess.ORDER)
                        .toList(),
                unbroken ? since : now,
                now);
    }

    /** The highest format that every live process is known to know. */
    public int agreed() {
        if (taken.isBefore(since.plus(WINDOW))) {
            return FormatLevel.FIRST;
        }
        return lagging.isEmpty() ? FormatLevel.HIGHEST : lagging.getFirst().format();
    }

    /** Tells a user what the level waits for. */
    public String advice() {
        if (lagging.isEmpty()) {
            return "no older process is known, so the level will rise within a minute";
        }
        String names = lagging.stream()
                .limit(NAMED)
                .map(it -> it.name() + " (format " + it.format() + ")")
                .collect(Collectors.joining(", "));
        return "upgrade " + names + (lagging.size() > NAMED ? " and " + (lagging.size() - NAMED) + " more" : "")
                + "; the level rises a minute after the last of them has gone";
    }
}

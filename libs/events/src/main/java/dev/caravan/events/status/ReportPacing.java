package dev.caravan.events.status;

import java.time.Duration;

/**
 * Report pacing decides how long a sender of status reports pauses after each message. A record costs every service a
 * commit whatever it holds, so the pause doubles while changes keep coming, as in a burst. A lone change never waits.
 * Not thread-safe.
 */
public final class ReportPacing {
    private static final long SHORTEST = Duration.ofMillis(2).toNanos();
    private static final long LONGEST = Duration.ofMillis(256).toNanos();

    /** A quiet this long halves the pause. On a busy machine a burst has such gaps too, so one does not end it. */
    private static final long HALF_LIFE = Duration.ofMillis(50).toNanos();

    private long pause;
    private long pauseEnds;

    /** @param sentAt on the clock of {@link System#nanoTime} */
    public Duration after(long sentAt) {
        int halvings = Math.clamp((sentAt - pauseEnds) / HALF_LIFE, 0, Long.SIZE - 1);
        pause = Math.clamp((2 * pause) >> halvings, SHORTEST, LONGEST);
        pauseEnds = sentAt + pause;
        return Duration.ofNanos(pause);
    }
}

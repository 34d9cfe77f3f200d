package dev.caravan.events.feed;

import dev.caravan.events.assignment.Revisions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A revision check finds the loss that no gap shows: that of a node's last message. A reader of a busy cluster always
 * trails job-api, so what job-api had is asked of it only at the tick that follows those records. Times are on the
 * clock of {@link System#nanoTime}.
 */
final class RevisionCheck {
    static final Duration INTERVAL = Duration.ofSeconds(30);

    /** For ticks that stand still, or do not come. */
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private long begun;
    private long advanced;
    private long relayed;
    private @Nullable Revisions owed;
    private long owedIndex;

    /** @param now when the reader was last known to be current */
    RevisionCheck(long now) {
        begun = now;
    }

    boolean isDue(long now) {
        return owed == null && now - begun >= INTERVAL.toNanos();
    }

    /** Returns false if the reader needs a snapshot. */
    boolean begin(Revisions own, Revisions committed, long now) {
        begun = now;
        advanced = now;
        owed = own.reach(committed) ? null : committed;
        owedIndex = committed.latest();
        return own.canBecome(committed);
    }

    /** Every record up to this commit was sent before the tick. */
    void ticked(long index, long now) {
        advanced = index > relayed ? now : advanced;
        relayed = index;
    }

    /** What the reader must have reached by now. It is given only once. */
    @Nullable
    Revisions overdue(long now) {
        Revisions due = relayed >= owedIndex || now - advanced >= PATIENCE.toNanos() ? owed : null;
        owed = due == null ? owed : null;
        return due;
    }
}

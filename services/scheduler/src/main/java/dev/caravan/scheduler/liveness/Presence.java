package dev.caravan.scheduler.liveness;

import dev.caravan.events.status.Heartbeat;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** A presence tracks something that shows itself every second or two, and the times when it did not. */
final class Presence {
    /** Two heartbeats may be missed. */
    static final Duration TOLERANCE = Heartbeat.INTERVAL.multipliedBy(5).dividedBy(2);

    /** Senders repeat themselves each second, so by then what was held up has arrived. */
    static final Duration SETTLING = Duration.ofSeconds(3);

    private static final int REMEMBERED = 64;

    private record Absence(Instant from, Instant to) {
        Duration after(Instant start) {
            return to.isAfter(start) ? Duration.between(from.isAfter(start) ? from : start, to) : Duration.ZERO;
        }
    }

    private final Instant watchedSince;
    private final Deque<Absence> absences = new ArrayDeque<>(1);
    private @Nullable Instant lastSeen;
    private Instant presentSince;

    Presence(Instant watchedSince) {
        this.watchedSince = watchedSince;
        this.presentSince = watchedSince;
    }

    void seen(Instant now) {
        if (isAway(now)) {
            absences.add(current(now));
            presentSince = now;
            if (absences.size() > REMEMBERED) {
                absences.remove();
            }
        }
        lastSeen = now;
    }

    boolean isAway(Instant now) {
        return now.isAfter((lastSeen == null ? watchedSince : lastSeen).plus(TOLERANCE));
    }

    /** Returns whether it has been present for long enough that what is known through it is current. */
    boolean isSteady(Instant now) {
        return lastSeen != null && !isAway(now) && !now.isBefore(presentSince.plus(SETTLING));
    }

    Instant presentSince() {
        return presentSince;
    }

    Duration timeAway(Instant start, Instant now) {
        Duration total = isAway(now) ? current(now).after(start) : Duration.ZERO;
        for (Absence absence : absences) {
            total = total.plus(absence.after(start));
        }
        return total;
    }

    /** If the peer was away when the watch began, nobody knows since when, and it gets the benefit of the doubt. */
    private Absence current(Instant now) {
        return new Absence(lastSeen == null ? Instant.EPOCH : lastSeen, now);
    }
}

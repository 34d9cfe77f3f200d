package dev.caravan.api.features.ui;

import dev.caravan.api.features.stream.EventSubscription;
import dev.caravan.events.cluster.Event;
import dev.caravan.ledger.state.Commit;
import java.util.List;

/**
 * An event page holds the matching events of the commits from {@code from} to {@code to}, newest first.
 *
 * @param exhausted no commit before {@code from} is retained
 */
public record EventPage(long from, long to, boolean exhausted, List<Entry> commits) {
    /** How many commits one request reads, however few match. It is what the store gives at a time. */
    public static final int SPAN = 64;

    private static final int EVENTS_PER_COMMIT = 12;

    /** @param more how many further events of this commit match */
    public record Entry(long index, long time, List<EventRow> events, int more) {}

    /** @param retained the retained commits from {@code from} on, oldest first */
    public static EventPage of(
            long from, long to, List<Commit> retained, EventSubscription subscription, Listing.Request search) {
        List<Entry> entries = retained.reversed().stream()
                .filter(commit -> commit.index() <= to)
                .map(commit -> entry(commit.index(), subscription.events(commit), search))
                .filter(entry -> !entry.events.isEmpty())
                .toList();
        boolean trimmed =
                from <= to && (retained.isEmpty() || retained.getFirst().index() > from);
        return new EventPage(from, to, from <= 1 || trimmed, entries);
    }

    private static Entry entry(long index, List<Event> events, Listing.Request search) {
        List<EventRow> all = events.stream().map(EventRow::of).toList();
        List<EventRow> found =
                all.stream().filter(it -> search.finds(it, EventRow::texts)).toList();
        int shown = Math.min(found.size(), EVENTS_PER_COMMIT);
        long time = all.stream().mapToLong(EventRow::time).max().orElse(0);
        return new Entry(index, time, found.subList(0, shown), found.size() - shown);
    }
}

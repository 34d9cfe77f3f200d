package dev.caravan.api.store;

import dev.caravan.events.trust.Position;
import java.util.Map;

/**
 * A lineage is what the database remembers of its own past: how far it had come at the end of each run of its server.
 * Data that was put back lacks the later runs, or has an earlier end for one, however far it has come since.
 *
 * @param head where the database stood when this was read
 * @param ends the last index of each earlier run on this timeline
 */
public record Lineage(Position head, Map<Long, Long> ends) {
    public static final Lineage NONE = new Lineage(Position.NONE, Map.of());

    /** The lineage once the database has come further in the same run. */
    public Lineage at(long index) {
        return new Lineage(head.at(index), ends);
    }

    /** Whether the database lacks a position that it once had. The position must be older than this lineage. */
    public boolean hasLost(Position seen) {
        if (!seen.timeline().equals(head.timeline())) {
            // An earlier timeline has ended already. A later one was undone, and its forerunner must not come back.
            return seen.generation() > head.generation();
        }
        return seen.index() > (seen.run() == head.run() ? head.index() : ends.getOrDefault(seen.run(), -1L));
    }

    /** Data can only be put back while the server is stopped, so a timeline that has had one run has lost nothing so. */
    public boolean spansRestart() {
        return !ends.isEmpty();
    }
}

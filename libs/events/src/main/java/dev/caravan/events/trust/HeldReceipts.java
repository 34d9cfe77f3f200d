package dev.caravan.events.trust;

import java.util.LinkedHashMap;
import java.util.SequencedMap;

/**
 * These are the {@link Receipts} that a service shows job-api: the furthest of each of the last few runs. A restored
 * database gives out receipts too, and they must not replace the one that proves the restore.
 */
public final class HeldReceipts {
    public static final int MOST = 4;

    /** Each key is the start of a run on a timeline. The oldest comes first. */
    private final SequencedMap<Position, String> held = new LinkedHashMap<>();

    /** Takes one receipt, or what {@link #text} gave. Whatever is damaged is left out. */
    public synchronized void add(String receipts) {
        for (String receipt : receipts.strip().split(",", -1)) {
            Receipts.stated(receipt).ifPresent(position -> keep(position, receipt));
        }
    }

    /** The value of {@link Receipts#HEADER}, or empty. */
    public synchronized String text() {
        return String.join(",", held.values());
    }

    /** Answers overtake each other, and Kafka repeats itself. */
    private void keep(Position position, String receipt) {
        held.merge(
                position.at(0),
                receipt,
                (before, _) -> Receipts.stated(before).orElseThrow().index() > position.index() ? before : receipt);
        if (held.size() > MOST) {
            held.pollFirstEntry();
        }
    }
}

package dev.caravan.events.chain;

import java.util.ArrayList;
import java.util.List;

/**
 * A chain is a reader's position in a chain of commits. It drops duplicates, joins the parts of a split commit, and
 * notices whatever is missing. Not thread-safe.
 */
public final class Chain<T> {
    public sealed interface Outcome<T> {}

    /** A duplicate, or a part of a commit that is not whole yet. */
    public record Nothing<T>() implements Outcome<T> {}

    /** The next commit, whole. */
    public record Next<T>(List<T> parts) implements Outcome<T> {}

    /** Something was lost: fetch a snapshot and start a new chain from it. */
    public record Gap<T>() implements Outcome<T> {}

    private final String timeline;
    private final List<T> parts = new ArrayList<>();
    private long index;

    /** Starts from a snapshot. */
    public Chain(String timeline, long index) {
        this.timeline = timeline;
        this.index = index;
    }

    public long index() {
        return index;
    }

    public Outcome<T> offer(ChainLink link, T part) {
        if (!link.timeline().equals(timeline)) {
            return new Gap<>();
        }
        if (link.index() <= index) {
            return new Nothing<>();
        }
        if (link.previous() != index || link.part() > parts.size()) {
            return new Gap<>();
        }
        if (link.part() == parts.size()) {
            parts.add(part);
        }
        if (parts.size() < link.parts()) {
            return new Nothing<>();
        }
        var whole = new Next<>(List.copyOf(parts));
        parts.clear();
        index = link.index();
        return whole;
    }
}

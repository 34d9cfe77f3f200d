package dev.caravan.api.features.stream;

import dev.caravan.ledger.state.Commit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;

/** The commit cache keeps the commits that were written last, for as long as the stream has readers. */
public final class CommitCache {
    /** A position is a reader's place in the log: the index of the last commit that it took. */
    public record Position(String timeline, long index) {}

    private final SequencedMap<Position, WrittenCommit> next = new LinkedHashMap<>();
    private final long maxWeight;
    private long weight;
    private int readers;

    public CommitCache(long maxWeight) {
        this.maxWeight = maxWeight;
    }

    public synchronized void addReader() {
        readers++;
    }

    public synchronized void removeReader() {
        readers--;
        evict();
    }

    public synchronized Optional<WrittenCommit> after(Position position) {
        return Optional.ofNullable(next.get(position));
    }

    /**
     * Writes as many of the commits as take a quarter of the cache, so that none pushes out the one before it.
     *
     * @param commits the next retained ones after the position
     * @return the first
     */
    public Optional<WrittenCommit> fill(Position position, List<Commit> commits) {
        var written = new ArrayList<WrittenCommit>();
        long added = 0;
        Position before = position;
        for (Commit commit : commits) {
            WrittenCommit it = keep(before, after(before).orElseGet(() -> WrittenCommit.of(commit)));
            written.add(it);
            added += it.weight();
            if (added > maxWeight / 4) {
                break;
            }
            before = new Position(position.timeline, commit.index());
        }
        return written.stream().findFirst();
    }

    private synchronized WrittenCommit keep(Position before, WrittenCommit commit) {
        WrittenCommit kept = next.putIfAbsent(before, commit);
        if (kept != null) {
            return kept;
        }
        weight += commit.weight();
        evict();
        return commit;
    }

    /** The newest stays whatever its weight, or each of its readers would write it again. */
    private void evict() {
        while (readers == 0 ? !next.isEmpty() : weight > maxWeight && next.size() > 1) {
            weight -= next.pollFirstEntry().getValue().weight();
        }
    }
}

package dev.caravan.api.store.simulation;

import dev.caravan.api.store.Journal;
import dev.caravan.ledger.state.Change;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.CommitCodec;
import dev.caravan.ledger.state.State;
import dev.caravan.model.format.FormatLevel;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The simulated database does what the store's SQL does, on the server's side. */
final class SimulatedDatabase {
    private static final int PAGE = 4;
    private static final long RETENTION = 3_000;
    private static final long IDLE_IN_TRANSACTION = 15_000;

    /** A row is one commit, with every record as it left them. */
    private record Row(Commit commit, Instant at, Map<String, Change<?>> records) {}

    record Backup(String timeline, int index, int trimmed, long relayed) {}

    private final Agenda agenda;
    private final Referee referee;
    private final List<Row> rows = new ArrayList<>();
    private final Deque<Runnable> lockQueue = new ArrayDeque<>();
    private @Nullable Runnable lockHolder;
    private int trimmed;
    private String timeline = "";
    private boolean originChanged = true;
    private boolean restored;
    private Instant serverStart = Instant.EPOCH;
    private long relayed;

    SimulatedDatabase(Agenda agenda, Referee referee) {
        this.agenda = agenda;
        this.referee = referee;
    }

    Journal.Head head() {
        return new Journal.Head(timeline, rows.size(), serverStart);
    }

    boolean isUp() {
        return agenda.instant().isAfter(serverStart);
    }

    /** Whether the data was restored and no new timeline has begun yet. */
    boolean isRestored() {
        return restored;
    }

    /** Runs the transaction once it holds the head's lock. */
    void lock(Runnable transaction) {
        lockQueue.add(transaction);
        grantLock();
    }

    /** False if the transaction no longer held the lock, and so was rolled back. */
    boolean unlock(Runnable transaction) {
        if (!transaction.equals(lockHolder)) {
            return false;
        }
        lockHolder = null;
        agenda.after(0, this::grantLock);
        return true;
    }

    private void grantLock() {
        if (lockHolder == null && !lockQueue.isEmpty()) {
            Runnable next = lockQueue.remove();
            lockHolder = next;
            agenda.after(IDLE_IN_TRANSACTION, () -> unlock(next));
            next.run();
        }
    }

    /** False if the index is not the next, which the outbox's key would refuse. */
    boolean append(Commit written) {
        if (written.index() != rows.size() + 1) {
            return false;
        }
        Commit commit = CommitCodec.decode(new String(CommitCodec.encode(written), StandardCharsets.UTF_8));
        var records = new HashMap<>(records());
        commit.changes().forEach(change -> records.put(change.key(), change));
        rows.add(new Row(commit, agenda.instant(), records));
        referee.durable(timeline, commit, values());
        return true;
    }

    List<Commit> commitsAfter(long index) {
        return rows.stream()
                .skip(Math.max(index, trimmed))
                .limit(PAGE)
                .map(Row::commit)
                .toList();
    }

    Optional<Instant> committedAt(long index) {
        return index > trimmed && index <= rows.size()
                ? Optional.of(rows.get((int) index - 1).at())
                : Optional.empty();
    }

    State load(String endedTimeline) {
        if (originChanged || timeline.equals(endedTimeline)) {
            timeline = "timeline-" + agenda.now() + "-" + agenda.random().nextInt(1000);
            originChanged = false;
            // A new timeline writes the head, so no transaction that read the old one commits after it.
            Optional.ofNullable(lockHolder).ifPresent(this::unlock);
            restored = false;
            referee.timelineBegan(timeline, rows.size());
        }
        State state = State.empty("cluster", timeline, rows.size());
        for (Change<?> record : records().values()) {
            state = state.restored(record.kind(), new String(record.json(), StandardCharsets.UTF_8), rows.size());
        }
        return state;
    }

    long relayed() {
        return relayed;
    }

    void markRelayed(long index) {
        relayed = index;
    }

    /** A real retention is far longer than it takes to notice a restore, so nothing is trimmed in that time. */
    void trimBefore(long index) {
        Instant old = agenda.instant().minusMillis(RETENTION);
        while (!restored
                && trimmed + 1 < Math.min(index, rows.size())
                && rows.get(trimmed).at().isBefore(old)) {
            referee.trimmed(timeline, ++trimmed);
        }
    }

    /** The server is away for that long, and every transaction and connection ends. */
    void restart(long downtime) {
        serverStart = agenda.instant().plusMillis(downtime);
        lockQueue.clear();
        lockHolder = null;
    }

    Backup backup() {
        return new Backup(timeline, rows.size(), trimmed, relayed);
    }

    /** @param elsewhere true for a dump or a promoted server, and false for a data folder that is copied back */
    void restore(Backup backup, boolean elsewhere) {
        List<Row> lost = rows.subList(backup.index(), rows.size());
        referee.restored(lost.stream().map(Row::commit).toList());
        lost.clear();
        trimmed = backup.trimmed();
        relayed = backup.relayed();
        originChanged = elsewhere;
        restored = true;
    }

    boolean isAtNewFormat() {
        return records().containsKey(FormatLevel.KEY);
    }

    Set<Object> values() {
        var values = new HashSet<>();
        records().values().forEach(record -> values.add(record.value()));
        return values;
    }

    private Map<String, Change<?>> records() {
        return rows.isEmpty() ? Map.of() : rows.getLast().records();
    }
}

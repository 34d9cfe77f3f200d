package dev.caravan.api.store.simulation;

import dev.caravan.api.store.Journal;
import dev.caravan.api.store.Lineage;
import dev.caravan.events.trust.Position;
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

    record Backup(String timeline, int index, int trimmed, long relayed, long openRun, Map<Long, Long> ends) {}

    private final Agenda agenda;
    private final Referee referee;
    private final @Nullable PlantedBug bug;
    private final List<Row> rows = new ArrayList<>();
    private final Deque<Runnable> lockQueue = new ArrayDeque<>();
    private @Nullable Runnable lockHolder;
    private int trimmed;
    private String timeline = "";
    private boolean originChanged = true;
    private boolean restored;
    private Instant serverStart = Instant.EPOCH;
    private long run = 1;
    private long generation;
    private long openRun;
    private Map<Long, Long> ends = new HashMap<>();
    private long relayed;

    SimulatedDatabase(Agenda agenda, Referee referee, @Nullable PlantedBug bug) {
        this.bug = bug;
        this.agenda = agenda;
        this.referee = referee;
    }

    Journal.Head head() {
        return new Journal.Head(timeline, rows.size(), bug == PlantedBug.A_RESTART_OF_THE_SERVER_GOES_UNSEEN ? 1 : run);
    }

    long run() {
        return run;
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

    Lineage enterRun() {
        if (openRun != 0 && openRun != head().run() && bug != PlantedBug.THE_END_OF_A_RUN_IS_NOT_KEPT) {
            ends.put(openRun, (long) rows.size());
        }
        openRun = head().run();
        return new Lineage(new Position(timeline, generation, openRun, rows.size()), Map.copyOf(ends));
    }

    Journal.Loaded load(Position ended) {
        enterRun();
        if (originChanged || timeline.equals(ended.timeline())) {
            referee.require(Invariant.ONLY_A_RESTORE_ENDS_A_TIMELINE, restored || timeline.isEmpty(), ended);
            generation = Math.max(generation, ended.generation()) + 1;
            ends.clear();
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
        return new Journal.Loaded(state, enterRun());
    }

    long relayed() {
        return relayed;
    }

    void markRelayed(long index) {
        relayed = index;
    }

    void trimBefore(long index) {
        Instant old = agenda.instant().minusMillis(RETENTION);
        while (trimmed + 1 < Math.min(index, rows.size())
                && rows.get(trimmed).at().isBefore(old)) {
            referee.trimmed(timeline, ++trimmed);
        }
    }

    /** The server is away for that long, and every transaction and connection ends. */
    void restart(long downtime) {
        serverStart = agenda.instant().plusMillis(downtime);
        run++;
        lockQueue.clear();
        lockHolder = null;
    }

    Backup backup() {
        return new Backup(timeline, rows.size(), trimmed, relayed, openRun, Map.copyOf(ends));
    }

    /** @param elsewhere true for a dump or a promoted server, and false for a data folder that is copied back */
    void restore(Backup backup, boolean elsewhere) {
        List<Row> lost = rows.subList(backup.index(), rows.size());
        referee.restored(lost.stream().map(Row::commit).toList());
        lost.clear();
        trimmed = backup.trimmed();
        relayed = backup.relayed();
        openRun = backup.openRun();
        ends = new HashMap<>(backup.ends());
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

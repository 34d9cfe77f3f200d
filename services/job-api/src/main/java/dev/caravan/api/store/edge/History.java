package dev.caravan.api.store.edge;

import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Kind;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** History holds the records that garbage collection took out of the live state. */
@Singleton
public class History {
    private static final Duration SWEEP_TIMEOUT = Duration.ofMinutes(5);

    /** The hour keeps a blob that was stored after the live ones were listed. */
    private static final String SWEEP_BLOBS = """
            DELETE FROM blob b WHERE stored_at < now() - interval '1 hour'
            AND NOT EXISTS (SELECT FROM string_to_table(?1, ' ') live (hash) WHERE live.hash = b.hash)
            AND NOT EXISTS (SELECT FROM history WHERE spec_hash = b.hash)""";

    private final Database database;
    private final Store store;

    History(Database database, Store store) {
        this.store = store;
        this.database = database;
    }

    /** The live record if there is one, and else its last state. */
    public <V> Uni<V> find(State state, Kind<V> kind, String key, String what) {
        return state.table(kind)
                .get(key)
                .map(Uni.createFrom()::item)
                .orElseGet(() -> query(kind, "name = ?2", key, 1)
                        .map(found -> found.stream().findFirst().orElseThrow(() -> Refusal.notFound(what))));
    }

    /** For the kinds whose keys are UUIDs. */
    public <V> Uni<List<V>> startingWith(Kind<V> kind, String prefix, int limit) {
        return query(kind, "name >= ?2 and name < concat(?2, '~')", prefix, limit);
    }

    public <V> Uni<List<V>> ofJob(Kind<V> kind, JobKey job, int limit) {
        return query(kind, "job = ?2", job.toString(), limit);
    }

    /** Drops what is past retention, then the specifications and files that nothing names any more. */
    public Uni<Integer> trim(Instant before, Stream<SpecHash> live) {
        String hashes = live.map(SpecHash::value).distinct().collect(Collectors.joining(" "));
        // The sync fails on a replica that is too old, whose list of live blobs has stopped growing.
        return store.confirmedState()
                .chain(() -> database.transaction(
                        SWEEP_TIMEOUT,
                        session -> session.createMutationQuery("delete from HistoryRow where collectedAt < ?1")
                                .setParameter(1, before)
                                .executeUpdate()
                                .call(() -> session.createNativeQuery(SWEEP_BLOBS)
                                        .setParameter(1, hashes)
                                        .executeUpdate())));
    }

    /** The most recently collected first. */
    private <V> Uni<List<V>> query(Kind<V> kind, String condition, String value, int limit) {
        // PostgreSQL's text cannot hold it, so no key does.
        if (value.indexOf('\0') >= 0) {
            return Uni.createFrom().item(List.of());
        }
        return database.query(session -> session.createSelectionQuery(
                                "from HistoryRow where kind = ?1 and " + condition + " order by id desc",
                                HistoryRow.class)
                        .setParameter(1, kind.name())
                        .setParameter(2, value)
                        .setMaxResults(limit)
                        .getResultList())
                .map(rows -> rows.stream()
                        .map(row -> Json.read(row.document, kind.type()))
                        .toList());
    }
}

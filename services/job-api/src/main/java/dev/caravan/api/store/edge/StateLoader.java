package dev.caravan.api.store.edge;

import dev.caravan.ledger.state.State;
import dev.caravan.model.kind.Kind;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.hibernate.reactive.mutiny.Mutiny;
import org.jboss.logging.Logger;

/** Reads the whole state, and starts a new timeline where the database turns out to have been restored. */
@Singleton
class StateLoader {
    private static final Logger LOG = Logger.getLogger(StateLoader.class);
    private static final int PAGE = 2000;
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    /** A restored dump makes a new table; a recovered or promoted server starts a new timeline of its own. */
    private static final String ORIGIN = """
            concat_ws('/', (SELECT system_identifier FROM pg_control_system()),
                left(pg_walfile_name(pg_current_wal_lsn()), 8), CAST(CAST('cluster' AS regclass) AS oid))""";

    /** The last condition catches a database that has lost commits which this process saw. */
    private static final String NEW_TIMELINE = """
            UPDATE cluster SET timeline = gen_random_uuid(), origin = %1$s
            WHERE origin <> %1$s OR (timeline = ?1 AND last_index < ?2)""".formatted(ORIGIN);

    private final Database database;

    StateLoader(Database database) {
        this.database = database;
    }

    /** @param known the state that this process has had so far */
    Uni<State> load(State known) {
        return database.session(session -> session.createNativeQuery(NEW_TIMELINE)
                        .setParameter(1, known.timeline())
                        .setParameter(2, known.index())
                        .executeUpdate())
                .chain(() -> database.transaction(PATIENCE, StateLoader::snapshot))
                .invoke(state -> LOG.infof("Loaded index %d of timeline %s", state.index(), state.timeline()));
    }

    private static Uni<State> snapshot(Mutiny.StatelessSession session) {
        return session.createNativeQuery("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                .executeUpdate()
                .chain(() -> session.get(ClusterRow.class, ClusterRow.ONLY))
                .chain(row -> pages(session, State.empty(row.name, row.timeline, row.lastIndex), new RecordRow()));
    }

    private static Uni<State> pages(Mutiny.StatelessSession session, State soFar, RecordRow after) {
        return session.createSelectionQuery(
                        "from RecordRow where (kind, name) > (?1, ?2) order by kind, name", RecordRow.class)
                .setParameter(1, after.kind)
                .setParameter(2, after.name)
                .setMaxResults(PAGE)
                .getResultList()
                .chain(rows -> {
                    State state = soFar;
                    for (RecordRow row : rows) {
                        state = state.restored(Kind.named(row.kind), row.document, row.modifyIndex);
                    }
                    return rows.size() < PAGE ? Uni.createFrom().item(state) : pages(session, state, rows.getLast());
                });
    }
}

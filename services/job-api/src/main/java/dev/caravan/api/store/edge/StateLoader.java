package dev.caravan.api.store.edge;

import dev.caravan.api.store.Journal;
import dev.caravan.events.trust.Position;
import dev.caravan.ledger.state.State;
import dev.caravan.model.kind.Kind;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import org.hibernate.reactive.mutiny.Mutiny;
import org.jboss.logging.Logger;

/** The state loader reads the whole state, and starts a new timeline where the database turns out to have been restored. */
@Singleton
class StateLoader {
    private static final Logger LOG = Logger.getLogger(StateLoader.class);
    private static final int PAGE = 2000;
    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    private final Database database;
    private final Timelines timelines;

    StateLoader(Database database, Timelines timelines) {
        this.database = database;
        this.timelines = timelines;
    }

    /** A process that is too old must change nothing, so the format level is read before the timeline is written. */
    Uni<Journal.Loaded> load(Position ended) {
        return database.query(session -> withFormatLevel(session, State.empty("", "", 0)))
                .chain(() -> timelines.renew(ended))
                .chain(() -> database.transaction(TIMEOUT, StateLoader::snapshot))
                .invoke(it -> LOG.infof(
                        "Loaded index %d of timeline %s",
                        it.state().index(), it.state().timeline()));
    }

    private static Uni<Journal.Loaded> snapshot(Mutiny.StatelessSession session) {
        return session.createNativeQuery("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                .executeUpdate()
                .chain(() -> session.get(ClusterRow.class, ClusterRow.ONLY))
                .chain(row -> withFormatLevel(session, State.empty(row.name, row.timeline, row.lastIndex)))
                .chain(state -> pages(session, state, new RecordRow()))
                .chain(state -> Timelines.lineage(session).map(lineage -> new Journal.Loaded(state, lineage)));
    }

    /** The level is restored first, because at a level that this build does not know, any other record may be unreadable. */
    private static Uni<State> withFormatLevel(Mutiny.StatelessSession session, State empty) {
        return session.createSelectionQuery("from RecordRow where kind = ?1", RecordRow.class)
                .setParameter(1, Kind.FORMAT.name())
                .getResultList()
                .chain(rows -> restore(empty, rows));
    }

    private static Uni<State> pages(Mutiny.StatelessSession session, State soFar, RecordRow after) {
        return session.createSelectionQuery(
                        "from RecordRow where (kind, name) > (?1, ?2) order by kind, name", RecordRow.class)
                .setParameter(1, after.kind)
                .setParameter(2, after.name)
                .setMaxResults(PAGE)
                .getResultList()
                .chain(rows -> restore(soFar, rows)
                        .chain(state -> rows.size() < PAGE
                                ? Uni.createFrom().item(state)
                                : pages(session, state, rows.getLast())));
    }

    private static Uni<State> restore(State soFar, List<RecordRow> rows) {
        return Database.ownCode(() -> {
            State state = soFar;
            for (RecordRow row : rows) {
                state = state.restored(Kind.named(row.kind), row.document, row.modifyIndex);
            }
            return state;
        });
    }
}

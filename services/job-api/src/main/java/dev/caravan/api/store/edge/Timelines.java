package dev.caravan.api.store.edge;

import dev.caravan.api.store.DatabaseOrigin;
import dev.caravan.api.store.Lineage;
import dev.caravan.events.trust.Position;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Tuple;
import io.vertx.pgclient.PgException;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.hibernate.reactive.mutiny.Mutiny;

/**
 * This class holds the SQL that begins timelines and keeps the {@link Lineage}. Each run of the server is a mark whose
 * value is its last index, or -1 while it lasts.
 */
@Singleton
class Timelines {
    /** A run is named by its start, in microseconds. */
    static final String RUN = "CAST(extract(epoch FROM pg_postmaster_start_time()) * 1000000 AS bigint)";

    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final String RUN_MARK = "run:";
    private static final String GENERATION = "generation";

    private static final String ENTER_RUN = """
            WITH ended AS (
                UPDATE mark SET value = (SELECT last_index FROM cluster)
                WHERE starts_with(name, '%1$s') AND value = -1 AND name <> '%1$s' || %2$s)
            INSERT INTO mark VALUES ('%1$s' || %2$s, -1)
            ON CONFLICT (name) DO UPDATE SET value = -1 WHERE mark.value <> -1""".formatted(RUN_MARK, RUN);

    /** A generation is a time, so that two restores of one backup get different ones, but it rises whatever the clock does. */
    private static final String BEGIN = """
            WITH begun AS (UPDATE cluster SET timeline = gen_random_uuid(), origin = $2 WHERE timeline = $1 RETURNING id),
            forgotten AS (DELETE FROM mark WHERE starts_with(name, '%s') AND value <> -1 AND EXISTS (SELECT FROM begun))
            INSERT INTO mark
            SELECT '%s', greatest(CAST(extract(epoch FROM now()) * 1000000 AS bigint), $3::bigint + 1) FROM begun
            ON CONFLICT (name) DO UPDATE SET value = greatest(excluded.value, mark.value + 1)""".formatted(RUN_MARK, GENERATION);

    private static final String LINEAGE = """
            select c.timeline, c.lastIndex, m.name, m.number from ClusterRow c, MarkRow m
            where m.name like '%s%%' or m.name = '%s'""".formatted(RUN_MARK, GENERATION);

    private final Pool pool;
    private final Database database;

    Timelines(Pool pool, Database database) {
        this.pool = pool;
        this.database = database;
    }

    Uni<Lineage> enterRun() {
        return markRun().chain(() -> database.query(Timelines::lineage));
    }

    /** Enters the run, and begins a new timeline if the database is on the ended one or is not where that began. */
    Uni<?> renew(Position ended) {
        return markRun()
                .chain(() -> database.run(
                        TIMEOUT,
                        () -> ifAllowed("SELECT system_identifier::text FROM pg_control_system()")
                                .chain(system -> ifAllowed("SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8)")
                                        .chain(wal -> renew(ended, system, wal)))));
    }

    static Uni<Lineage> lineage(Mutiny.StatelessSession session) {
        return session.createSelectionQuery(LINEAGE, Object[].class)
                .getResultList()
                .map(rows -> {
                    var ends = new HashMap<Long, Long>();
                    long generation = 0;
                    long run = 0;
                    for (Object[] row : rows) {
                        String name = (String) row[2];
                        long value = (Long) row[3];
                        if (name.equals(GENERATION)) {
                            generation = value;
                        } else if (value == -1) {
                            run = Long.parseLong(name.substring(RUN_MARK.length()));
                        } else {
                            ends.put(Long.parseLong(name.substring(RUN_MARK.length())), value);
                        }
                    }
                    Object[] any = rows.getFirst();
                    return new Lineage(new Position((String) any[0], generation, run, (Long) any[1]), Map.copyOf(ends));
                });
    }

    private Uni<?> markRun() {
        return database.run(TIMEOUT, () -> pool.query(ENTER_RUN).execute());
    }

    private Uni<?> renew(Position ended, String system, String wal) {
        return pool.query("SELECT timeline, origin, 'cluster'::regclass::oid::text FROM cluster")
                .execute()
                .map(rows -> rows.iterator().next())
                .call(row -> {
                    String timeline = row.getString(0);
                    var origin = new DatabaseOrigin(system, wal, row.getString(2));
                    return timeline.equals(ended.timeline())
                                    || origin.differsFrom(DatabaseOrigin.parse(row.getString(1)))
                            ? pool.preparedQuery(BEGIN).execute(Tuple.of(timeline, origin.text(), ended.generation()))
                            : Uni.createFrom().voidItem();
                });
    }

    /** Managed services revoke these functions, or do not have them. Receipts then show a restore by themselves. */
    private Uni<String> ifAllowed(String query) {
        return pool.query(query)
                .execute()
                .map(rows -> rows.iterator().next().getString(0))
                .onFailure(PgException.class)
                .recoverWithItem("");
    }
}

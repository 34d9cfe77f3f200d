package dev.caravan.api.store.edge;

import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Tuple;
import jakarta.inject.Singleton;
import java.time.Duration;

/** The write probe finds out whether PostgreSQL would take a commit. It stores nothing. */
@Singleton
public class WriteProbe {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    /** A few bytes would fit into a page that a full disk holds already. */
    private static final int ROOM = 256 << 10;

    /** With a size of 0 this touches no row, and still needs the rights and a server that is not read-only. */
    private static final String WRITE = """
            WITH head AS (UPDATE cluster SET last_index = last_index WHERE false),
            records AS (INSERT INTO record SELECT * FROM record WHERE false),
            blobs AS (INSERT INTO blob SELECT * FROM blob WHERE false)
            INSERT INTO outbox (commit_index, changes) SELECT -pg_backend_pid(), repeat(' ', $1) WHERE $1 > 0""";

    private final Pool pool;
    private final Database database;

    WriteProbe(Pool pool, Database database) {
        this.pool = pool;
        this.database = database;
    }

    /** Fails with the cause. A replica that is not ready gets no writes, so only this can find that there is room again. */
    public Uni<?> check() {
        if (!database.health().wasDiskFull()) {
            return database.run(TIMEOUT, () -> pool.preparedQuery(WRITE).execute(Tuple.of(0)));
        }
        return database.run(
                        TIMEOUT,
                        () -> pool.withConnection(connection -> connection
                                .begin()
                                .chain(transaction -> connection
                                        .preparedQuery(WRITE)
                                        .execute(Tuple.of(ROOM))
                                        .eventually(transaction::rollback))))
                .invoke(database.health()::foundRoom);
    }
}

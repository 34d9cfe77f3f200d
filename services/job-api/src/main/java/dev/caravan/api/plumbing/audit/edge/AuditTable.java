package dev.caravan.api.plumbing.audit.edge;

import dev.caravan.api.plumbing.audit.AuditEntry;
import dev.caravan.api.plumbing.http.Page;
import dev.caravan.api.store.Unavailable;
import dev.caravan.api.store.edge.Database;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.RowSet;
import io.vertx.mutiny.sqlclient.Tuple;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** This class holds the SQL of the audit trail. */
@Singleton
public class AuditTable {
    /** Empty text matches all. {@code before} is a row's place, as a page's token gives it. */
    public record Search(Instant since, String actor, String namespace, String target, long before, int limit) {}

    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private static final String WRITE = """
            WITH written AS (
              INSERT INTO audit (request, received_at, actor_type, actor_id, actor_name, address, method, path,
                                 namespace, target, status, commit_index)
              SELECT * FROM unnest($1::text[], $2::text[]::timestamptz[], $3::text[], $4::text[], $5::text[], $6::text[],
                                   $7::text[], $8::text[], $9::text[], $10::text[], $11::text[]::integer[],
                                   $12::text[]::bigint[])
              ON CONFLICT (request) DO UPDATE SET namespace = excluded.namespace, target = excluded.target,
                                                  status = excluded.status, commit_index = excluded.commit_index)
            SELECT CASE WHEN NOT $13 THEN set_config('synchronous_commit', 'off', true) END""";

    private static final String SEARCH = """
            SELECT * FROM audit
            WHERE id < $1 AND received_at >= $2 AND $3 IN ('', actor_id, actor_name) AND $4 IN ('', namespace)
              AND $5 IN ('', target)
            ORDER BY id DESC LIMIT $6""";

    private final Pool pool;

    private final Database database;

    AuditTable(Pool pool, Database database) {
        this.database = database;
        this.pool = pool;
    }

    /**
     * @param flush whether to wait for the disk. A change that is committed later need not: PostgreSQL writes its log in
     *     order, so that commit cannot be durable without these rows
     */
    Uni<?> write(Collection<AuditEntry> entries, boolean flush) {
        List<Function<AuditEntry, Object>> columns = List.of(
                AuditEntry::id,
                AuditEntry::time,
                it -> it.actor().type(),
                it -> it.actor().id(),
                it -> it.actor().name(),
                it -> it.actor().address(),
                AuditEntry::method,
                AuditEntry::path,
                AuditEntry::namespace,
                AuditEntry::target,
                AuditEntry::status,
                AuditEntry::index);
        Tuple values = Tuple.tuple();
        columns.forEach(column -> values.addArrayOfString(
                entries.stream().map(column).map(Object::toString).toArray(String[]::new)));
        return run(WRITE, values.addBoolean(flush));
    }

    /** Gives the newest entries first. */
    public Uni<Page> search(Search wanted) {
        var values = Tuple.of(
                wanted.before(),
                wanted.since().atOffset(ZoneOffset.UTC),
                AuditEntry.plain(wanted.actor()),
                AuditEntry.plain(wanted.namespace()),
                AuditEntry.plain(wanted.target()),
                wanted.limit() + 1L);
        return run(SEARCH, values).map(found -> {
            var rows = new ArrayList<Row>();
            found.forEach(rows::add);
            String next = rows.size() > wanted.limit()
                    ? rows.get(wanted.limit() - 1).getLong("id").toString()
                    : "";
            return new Page(
                    rows.stream().limit(wanted.limit()).map(AuditTable::entry).toList(), next);
        });
    }

    Uni<?> trim(Instant before) {
        return run("DELETE FROM audit WHERE received_at < $1", Tuple.of(before.atOffset(ZoneOffset.UTC)));
    }

    private Uni<RowSet<Row>> run(String sql, Tuple values) {
        return database.<RowSet<Row>>run(TIMEOUT, () -> pool.preparedQuery(sql).execute(values))
                .onFailure(Unavailable.class)
                .transform(failure -> failure.and("; it holds the audit trail"));
    }

    private static AuditEntry entry(Row row) {
        return new AuditEntry(
                row.getString("request"),
                row.getOffsetDateTime("received_at").toInstant(),
                new AuditEntry.Actor(
                        row.getString("actor_type"),
                        row.getString("actor_id"),
                        row.getString("actor_name"),
                        row.getString("address")),
                row.getString("method"),
                row.getString("path"),
                row.getString("namespace"),
                row.getString("target"),
                row.getInteger("status"),
                row.getLong("commit_index"));
    }
}

package dev.caravan.api.store.edge;

import dev.caravan.api.store.Blob;
import dev.caravan.api.store.Journal;
import dev.caravan.api.store.Lineage;
import dev.caravan.api.store.WriteBatch;
import dev.caravan.events.trust.Position;
import dev.caravan.ledger.state.Change;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.CommitCodec;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.outline.JobOutline;
import io.smallrye.mutiny.Uni;
import io.vertx.core.buffer.Buffer;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.RowSet;
import io.vertx.mutiny.sqlclient.SqlConnection;
import io.vertx.mutiny.sqlclient.Tuple;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * This is the journal in PostgreSQL. A commit is SQL on the pool beneath Hibernate Reactive and not entities: one of any
 * size is then a single statement, where upserting entities takes five times as long.
 */
@Singleton
class PostgresJournal implements Journal {
    static final String CHANNEL = "caravan_commits";
    private static final Duration COMMIT_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(2);
    private static final String HEAD = "SELECT timeline, last_index, " + Timelines.RUN + " FROM cluster";
    private static final String APPEND = """
            WITH advanced AS (UPDATE cluster SET last_index = $1),
            logged AS (INSERT INTO outbox (commit_index, changes) VALUES ($1, convert_from($2, 'UTF8'))),
            written AS (
                INSERT INTO record (kind, key, modify_index, document)
                SELECT kind, key, $1, convert_from(document, 'UTF8')
                FROM unnest($3::text[], $4::text[], $5::bytea[]) AS t (kind, key, document)
                ON CONFLICT (kind, key) DO UPDATE SET modify_index = $1, document = excluded.document),
            removed AS (DELETE FROM record WHERE (kind, key) IN (SELECT * FROM unnest($6::text[], $7::text[]))
                AND cardinality($6::text[]) > 0),
            kept AS (
                INSERT INTO blob (hash, content) SELECT * FROM unnest($8::text[], $9::bytea[])
                ON CONFLICT (hash) DO UPDATE SET stored_at = now())
            SELECT pg_notify('%s', $1::bigint::text)
            """.formatted(CHANNEL);

    private static final String ARCHIVE = """
            INSERT INTO history (kind, key, job, spec_hash, document)
            SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[])""";

    private final Pool pool;
    private final Database database;
    private final Outbox outbox;
    private final StateLoader loader;
    private final Timelines timelines;
    private final Blobs blobs;

    PostgresJournal(Pool pool, Database database, Outbox outbox, StateLoader loader, Timelines timelines, Blobs blobs) {
        this.timelines = timelines;
        this.pool = pool;
        this.database = database;
        this.outbox = outbox;
        this.loader = loader;
        this.blobs = blobs;
    }

    @Override
    public CompletableFuture<Head> head() {
        return database.probe(READ_TIMEOUT, () -> pool.preparedQuery(HEAD).execute())
                .map(PostgresJournal::head)
                .subscribeAsCompletionStage();
    }

    @Override
    public CompletableFuture<WriteBatch.Decision> commit(
            Function<Head, CompletableFuture<WriteBatch.Decision>> decide) {
        return database.<WriteBatch.Decision>run(
                        COMMIT_TIMEOUT,
                        () -> pool.withTransaction(connection -> connection
                                .preparedQuery(HEAD + " FOR UPDATE")
                                .execute()
                                .chain(rows -> Uni.createFrom()
                                        .completionStage(() -> decide.apply(head(rows)))
                                        .onFailure()
                                        .transform(Database.OwnFailure::new))
                                .call(decision -> append(connection, decision))))
                .invoke(decision -> decision.blobs().forEach(blobs::remember))
                .subscribeAsCompletionStage();
    }

    @Override
    public CompletableFuture<List<Commit>> commitsAfter(long index) {
        return outbox.after(index).subscribeAsCompletionStage();
    }

    @Override
    public CompletableFuture<Lineage> enterRun() {
        return timelines.enterRun().subscribeAsCompletionStage();
    }

    @Override
    public CompletableFuture<Loaded> load(Position ended) {
        return loader.load(ended).subscribeAsCompletionStage();
    }

    private static Head head(RowSet<Row> rows) {
        Row row = rows.iterator().next();
        return new Head(row.getString(0), row.getLong(1), row.getLong(2));
    }

    private static Uni<?> append(SqlConnection connection, WriteBatch.Decision decision) {
        Commit commit = decision.commit();
        if (commit == null) {
            return Uni.createFrom().voidItem();
        }
        return Database.ownCode(() -> appended(commit, decision.blobs()))
                .chain(values -> connection.preparedQuery(APPEND).execute(values))
                .call(() -> archive(connection, commit));
    }

    private static Tuple appended(Commit commit, Collection<Blob> blobs) {
        List<Change<?>> written =
                commit.changes().stream().filter(it -> !it.removed()).toList();
        List<Change<?>> removed =
                commit.changes().stream().filter(Change::removed).toList();
        var parameters = io.vertx.sqlclient.Tuple.tuple()
                .addLong(commit.index())
                .addBuffer(Buffer.buffer(CommitCodec.encode(commit)))
                .addArrayOfString(column(written, it -> it.kind().name()))
                .addArrayOfString(column(written, Change::key))
                .addArrayOfBuffer(buffers(written.stream().map(Change::json)))
                .addArrayOfString(column(removed, it -> it.kind().name()))
                .addArrayOfString(column(removed, Change::key))
                .addArrayOfString(column(blobs, it -> it.hash().value()))
                .addArrayOfBuffer(buffers(blobs.stream().map(Blob::content)));
        return Tuple.newInstance(parameters);
    }

    private static Uni<?> archive(SqlConnection connection, Commit commit) {
        List<Change<?>> collected = commit.changes().stream()
                .filter(it -> it.removed() && it.cause() == Cause.COLLECTED)
                .toList();
        return collected.isEmpty()
                ? Uni.createFrom().voidItem()
                : connection
                        .preparedQuery(ARCHIVE)
                        .execute(Tuple.of(
                                column(collected, it -> it.kind().name()),
                                column(collected, Change::key),
                                column(
                                        collected,
                                        it -> it.job().map(JobKey::toString).orElse("")),
                                column(collected, it -> switch (it.value()) {
                                    case JobOutline job -> job.specHash().value();
                                    case Allocation allocation ->
                                        allocation.specHash().value();
                                    default -> "";
                                }),
                                column(collected, it -> Json.text(it.value()))));
    }

    /** JSON travels as bytes: making a string of it, and encoding that again, would cost as much as writing it did. */
    private static Buffer[] buffers(Stream<byte[]> contents) {
        return contents.map(Buffer::buffer).toArray(Buffer[]::new);
    }

    private static <T> String[] column(Collection<T> rows, Function<T, String> value) {
        return rows.stream().map(value).toArray(String[]::new);
    }
}

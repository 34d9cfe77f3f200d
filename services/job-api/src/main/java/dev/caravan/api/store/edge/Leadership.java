package dev.caravan.api.store.edge;

import dev.caravan.api.store.Committer;
import dev.caravan.api.store.Election;
import dev.caravan.api.store.LiveReplica;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.pgclient.PgConnection;
import io.vertx.mutiny.sqlclient.Pool;
import io.vertx.pgclient.PgConnectOptions;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.StreamSupport;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.logging.Logger;

/**
 * Leadership runs the {@link Election} on a connection of this replica's own, on which it also hears of the others'
 * commits. The holder of an advisory lock leads: it relays the outbox and commits what arrives from Kafka.
 */
@Singleton
public class Leadership {
    private static final Logger LOG = Logger.getLogger(Leadership.class);
    private static final long LOCK = 0x6361726176616eL; // "caravan"
    private static final Duration EVERY = Duration.ofSeconds(1);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    /** A replica of the first format gives its connection no name, so only its queries show what it is. */
    private static final String LIVE_REPLICAS = """
            SELECT application_name, coalesce(host(client_addr), 'local'), coalesce(backend_start, now())
            FROM pg_stat_activity
            WHERE datname = current_database() AND (starts_with(application_name, '%s')
                OR query IN ('LISTEN %s', 'SELECT true', 'SELECT pg_try_advisory_lock(%d)'))
            ORDER BY backend_start""".formatted(LiveReplica.PREFIX, PostgresJournal.CHANNEL, LOCK);

    private final Vertx vertx;
    private final Pool pool;
    private final Database database;
    private final Committer committer;
    private final Election election;
    private final DatabaseConnections connections;
    private final String name;
    private final Thread thread = Thread.ofVirtual().name("leadership").unstarted(this::run);

    Leadership(
            Vertx vertx,
            Pool pool,
            Database database,
            Store store,
            DatabaseConnections connections,
            @ConfigProperty(name = "quarkus.http.port") int port) {
        this.pool = pool;
        this.database = database;
        this.vertx = vertx;
        this.committer = store.committer();
        this.election = new Election(committer, System.getLogger(Election.class.getName()));
        this.connections = connections;
        this.name = LiveReplica.applicationName(hostName(), port);
    }

    public boolean isLeading() {
        return election.isLeading();
    }

    public Election election() {
        return election;
    }

    /** The replicas that are connected now, this one among them. One that is reconnecting is missing for a moment. */
    public Uni<List<LiveReplica>> liveReplicas() {
        return database.run(TIMEOUT, () -> pool.preparedQuery(LIVE_REPLICAS).execute())
                .map(rows -> StreamSupport.stream(rows.spliterator(), false)
                        .map(row -> LiveReplica.of(
                                row.getString(0),
                                row.getString(1),
                                row.getOffsetDateTime(2).toInstant()))
                        .toList());
    }

    /** The kernel is asked, because the JDK would also look the name up, which can block or fail. */
    private static String hostName() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException e) {
            return "unknown";
        }
    }

    void start(@Observes StartupEvent started) {
        thread.start();
    }

    void stop(@Observes ShutdownEvent stopping) {
        thread.interrupt();
    }

    private void run() {
        try {
            while (!Thread.currentThread().isInterrupted()) {
                try {
                    bidOn(PgConnection.connect(vertx, options()).await().atMost(TIMEOUT));
                } catch (RuntimeException lost) {
                    // A replica without this connection never leads, so its cause must reach the log.
                    LOG.debug("The connection that holds the advisory lock failed", database.explain(lost));
                }
                Thread.sleep(EVERY.dividedBy(4));
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private PgConnectOptions options() {
        return connections
                .options()
                .addProperty("application_name", name)
                // So that the server frees the lock of a replica that is frozen or cut off.
                .addProperty("idle_session_timeout", "10s");
    }

    private void bidOn(PgConnection connection) throws InterruptedException {
        try {
            connection.notificationHandler(notice -> committer.expect(Long.parseLong(notice.getPayload())));
            connection
                    .query("LISTEN " + PostgresJournal.CHANNEL)
                    .execute()
                    .await()
                    .atMost(TIMEOUT);
            while (true) {
                String sql = switch (election.next()) {
                    case BID -> "SELECT pg_try_advisory_lock(" + LOCK + ")";
                    case KEEP -> "SELECT true";
                    case RESIGN -> "SELECT false FROM pg_advisory_unlock_all()";
                };
                var rows = connection.preparedQuery(sql).execute().await().atMost(TIMEOUT);
                database.health().succeeded();
                election.answered(rows.iterator().next().getBoolean(0));
                Thread.sleep(EVERY);
            }
        } finally {
            election.answered(false);
            connection.closeAndForget();
        }
    }
}

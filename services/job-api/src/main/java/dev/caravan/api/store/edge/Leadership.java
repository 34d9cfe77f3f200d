package dev.caravan.api.store.edge;

import dev.caravan.api.config.edge.Settings;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.pgclient.PgConnection;
import io.vertx.pgclient.PgConnectOptions;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.jboss.logging.Logger;

/**
 * A connection of this replica's own, on which it hears of the others' commits and bids for the advisory lock. The
 * holder relays the outbox and commits what arrives from Kafka. Two holders for a moment only cause duplicates.
 */
@Singleton
public class Leadership {
    private static final Logger LOG = Logger.getLogger(Leadership.class);
    private static final long LOCK = 0x6361726176616eL; // "caravan"
    private static final Duration EVERY = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Vertx vertx;
    private final Store store;
    private final PgConnectOptions options;
    private final Thread thread = Thread.ofVirtual().name("leadership").unstarted(this::run);
    private volatile boolean leading;

    Leadership(Vertx vertx, Store store, Settings settings) {
        this.vertx = vertx;
        this.store = store;
        this.options = PgConnectOptions.fromUri(settings.database().url())
                .setUser(settings.database().user())
                .setPassword(settings.database().password().orElse(""))
                .setCachePreparedStatements(true)
                // So that the server frees the lock of a replica that is frozen or cut off.
                .addProperty("idle_session_timeout", "10s");
        settings.database()
                .caFile()
                .ifPresent(
                        authority -> options.setPemTrustOptions(new PemTrustOptions().addCertPath(authority.toString()))
                                .setHostnameVerificationAlgorithm("HTTPS"));
    }

    public boolean isLeading() {
        return leading;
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
                    bidOn(PgConnection.connect(vertx, options).await().atMost(PATIENCE));
                } catch (RuntimeException lost) {
                    LOG.debug("The connection that holds the advisory lock failed", lost);
                }
                Thread.sleep(EVERY.dividedBy(4));
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private void bidOn(PgConnection connection) throws InterruptedException {
        try {
            connection.notificationHandler(notice -> store.expect(Long.parseLong(notice.getPayload())));
            connection.query("LISTEN " + Journal.CHANNEL).execute().await().atMost(PATIENCE);
            store.expect(Long.MAX_VALUE);
            while (true) {
                String bid = leading ? "SELECT true" : "SELECT pg_try_advisory_lock(" + LOCK + ")";
                var rows = connection.preparedQuery(bid).execute().await().atMost(PATIENCE);
                lead(rows.iterator().next().getBoolean(0));
                Thread.sleep(EVERY);
            }
        } finally {
            lead(false);
            connection.closeAndForget();
        }
    }

    private void lead(boolean now) {
        if (now != leading) {
            LOG.info(now ? "This replica now relays the outbox" : "This replica no longer relays the outbox");
        }
        leading = now;
    }
}

package dev.caravan.api.plumbing.audit.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.plumbing.audit.AuditEntry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.vertx.core.Vertx;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** The audit writer stores entries in batches, one at a time. A batch is whatever arrived during the one before. */
@Singleton
public class AuditWriter {
    private static final class Batch {
        final Map<String, AuditEntry> entries = new LinkedHashMap<>();
        final CompletableFuture<Boolean> written = new CompletableFuture<>();
        boolean awaited;
        boolean flush;
    }

    private static final Logger LOG = Logger.getLogger(AuditWriter.class);
    private static final Duration LINGER = Duration.ofMillis(200);
    private static final int MAX_WAITING = 20_000;

    private final AuditTable table;
    private Batch next = new Batch();
    private boolean writing;

    AuditWriter(AuditTable table) {
        this.table = table;
    }

    void start(@Observes StartupEvent started, Vertx vertx, JobApiConfig settings) {
        if (settings.audit().enabled()) {
            vertx.setPeriodic(LINGER.toMillis(), _ -> writeLingering());
            vertx.setPeriodic(
                    Duration.ofMinutes(10).toMillis(),
                    _ -> table.trim(Instant.now().minus(settings.audit().retention()))
                            .subscribe()
                            .with(_ -> {}, LOG::debug));
        }
    }

    void stop(@Observes ShutdownEvent stopping) {
        drain().exceptionally(_ -> false)
                .completeOnTimeout(false, 1, TimeUnit.SECONDS)
                .join();
    }

    /** Completes once it is in the table. */
    synchronized CompletableFuture<Boolean> now(AuditEntry entry, boolean flush) {
        next.entries.put(entry.id(), entry);
        next.flush |= flush;
        return drain();
    }

    /** The entry goes with the next batch, or after a moment. */
    synchronized void later(AuditEntry entry) {
        if (next.entries.size() < MAX_WAITING) {
            next.entries.put(entry.id(), entry);
        }
    }

    /** Completes once all that was given so far is in the table. */
    public synchronized CompletableFuture<Boolean> drain() {
        if (next.entries.isEmpty() && !writing) {
            return CompletableFuture.completedFuture(true);
        }
        next.awaited = true;
        CompletableFuture<Boolean> written = next.written;
        write();
        return written;
    }

    private synchronized void writeLingering() {
        if (!next.entries.isEmpty()) {
            write();
        }
    }

    private synchronized void write() {
        if (writing) {
            return;
        }
        Batch batch = next;
        next = new Batch();
        writing = true;
        table.write(batch.entries.values(), batch.flush)
                .subscribe()
                .with(
                        _ -> {
                            ended(Map.of());
                            batch.written.complete(true);
                        },
                        failure -> {
                            ended(batch.entries);
                            batch.written.completeExceptionally(failure);
                        });
    }

    /** An entry with no outcome is of a request that is now refused, and so needs no second try. */
    private synchronized void ended(Map<String, AuditEntry> unwritten) {
        unwritten.values().stream().filter(it -> it.status() != 0).forEach(this::later);
        writing = false;
        if (next.awaited) {
            write();
        }
    }
}

package dev.caravan.agent.vault;

import dev.caravan.agent.feature.TaskContext;
import dev.caravan.model.format.Format;
import dev.caravan.model.json.Digest;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One task's reads of Vault, one for each distinct query. What Vault has issued is noted until it expires, so that
 * neither a restart of the task nor one of the agent costs a new certificate or password.
 */
final class SharedReads implements TaskSecrets, Reading.Shelf {
    @Format("vault-secrets")
    record Issued(Map<String, Secret> byQuery) {}

    private final TaskContext task;
    private final Session session;
    private final Fetcher fetcher;
    private final Map<VaultQuery, Reading> readings = new HashMap<>();
    private final Map<String, Secret> issued = new HashMap<>();

    private boolean closed;

    SharedReads(TaskContext task, Session session, Fetcher fetcher) {
        this.task = task;
        this.session = session;
        this.fetcher = fetcher;
        // If the note is damaged, its leases cannot be renewed, so each secret is issued anew.
        task.recall(Issued.class).value().ifPresent(note -> issued.putAll(note.byQuery()));
    }

    @Override
    public Subscription watch(VaultQuery query, Consumer<Answer> listener) {
        // An object of its own, since one listener may watch twice.
        var watcher = new Reading.Watcher(listener);
        Reading reading;
        synchronized (this) {
            if (closed) {
                return () -> {};
            }
            reading = readings.computeIfAbsent(query, _ -> new Reading(query, session, fetcher, this));
            reading.add(watcher);
        }
        return () -> leave(query, reading, watcher);
    }

    @Override
    public synchronized Optional<Secret> kept(VaultQuery query) {
        return Optional.ofNullable(issued.get(key(query)))
                .filter(it -> !it.lease().hasExpiredAt(Instant.now()));
    }

    @Override
    public synchronized void keep(VaultQuery query, Secret secret) throws IOException {
        if (secret.issued() && !closed) {
            issued.values().removeIf(it -> it.lease().hasExpiredAt(Instant.now()));
            issued.put(key(query), secret);
            task.remember(new Issued(issued));
        }
    }

    synchronized void tokenReplaced() {
        readings.values().forEach(Reading::wake);
    }

    synchronized void close() {
        closed = true;
        readings.values().forEach(Reading::stop);
    }

    private synchronized void leave(VaultQuery query, Reading reading, Reading.Watcher watcher) {
        if (reading.remove(watcher) && readings.remove(query, reading)) {
            reading.stop();
        }
    }

    /** The key is stored in the note, so neither these words nor the queries' members may change. */
    static String key(VaultQuery query) {
        String kind = switch (query) {
            case VaultQuery.Read _ -> "Read";
            case VaultQuery.Write _ -> "Write";
            case VaultQuery.Keys _ -> "Keys";
        };
        return Digest.ofValue(List.of(kind, query));
    }
}

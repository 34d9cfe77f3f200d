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
 * This class holds one task's watches on Vault, one for each distinct query. What Vault has issued is noted until it
 * expires, so that neither a restart of the task nor one of the agent costs a new certificate or password.
 */
final class SecretWatches implements TaskSecrets {
    @Format("vault-secrets")
    record IssuedSecrets(Map<String, VaultSecret> byQuery) {}

    private final TaskContext task;
    private final VaultTokenManager tokens;
    private final SecretFetcher fetcher;
    private final Map<VaultQuery, SecretWatch> watches = new HashMap<>();
    private final Map<String, VaultSecret> issued = new HashMap<>();

    private boolean closed;

    SecretWatches(TaskContext task, VaultTokenManager tokens, SecretFetcher fetcher) {
        this.task = task;
        this.tokens = tokens;
        this.fetcher = fetcher;
        // If the note is damaged, its Vault leases cannot be renewed, so each secret is issued anew.
        task.loadNote(IssuedSecrets.class).value().ifPresent(note -> issued.putAll(note.byQuery()));
    }

    @Override
    public Subscription watch(VaultQuery query, Consumer<Answer> listener) {
        // Each call gets a watcher of its own, since one listener may watch twice.
        var watcher = new SecretWatch.Watcher(listener);
        SecretWatch watch;
        synchronized (this) {
            if (closed) {
                return () -> {};
            }
            watch = watches.computeIfAbsent(query, _ -> new SecretWatch(query, tokens, fetcher, this));
            watch.add(watcher);
        }
        return () -> unwatch(query, watch, watcher);
    }

    synchronized Optional<VaultSecret> cached(VaultQuery query) {
        return Optional.ofNullable(issued.get(key(query)))
                .filter(it -> !it.lease().hasExpiredAt(Instant.now()));
    }

    synchronized void store(VaultQuery query, VaultSecret secret) throws IOException {
        if (secret.issued() && !closed) {
            issued.values().removeIf(it -> it.lease().hasExpiredAt(Instant.now()));
            issued.put(key(query), secret);
            task.saveNote(new IssuedSecrets(issued));
        }
    }

    synchronized void tokenReplaced() {
        watches.values().forEach(SecretWatch::wake);
    }

    synchronized void close() {
        closed = true;
        watches.values().forEach(SecretWatch::stop);
    }

    private synchronized void unwatch(VaultQuery query, SecretWatch watch, SecretWatch.Watcher watcher) {
        if (watch.remove(watcher) && watches.remove(query, watch)) {
            watch.stop();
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

package dev.caravan.agent.vault;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.background.Backoff;
import dev.caravan.agent.vault.TaskSecrets.Answer;
import dev.caravan.agent.vault.VaultClient.Caller;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A secret watch keeps the answer to one Vault query fresh. Only its own thread calls listeners, and it holds no lock
 * meanwhile.
 */
final class SecretWatch {

    static final class Watcher {
        private final Consumer<Answer> listener;
        private @Nullable Answer delivered;

        Watcher(Consumer<Answer> listener) {
            this.listener = listener;
        }

        private void deliver(Answer answer) {
            if (!isSame(delivered, answer)) {
                delivered = answer;
                listener.accept(answer);
            }
        }

        /** Each reply has a request id of its own. */
        private static boolean isSame(@Nullable Answer one, Answer other) {
            if (one instanceof TaskSecrets.Found(JsonNode a) && other instanceof TaskSecrets.Found(JsonNode b)) {
                return Stream.of("data", "auth", "lease_id")
                        .allMatch(part -> a.path(part).equals(b.path(part)));
            }
            return other.equals(one);
        }
    }

    private final VaultQuery query;
    private final VaultTokenManager tokens;
    private final SecretFetcher fetcher;
    private final SecretWatches cache;
    private final List<Watcher> watchers = new CopyOnWriteArrayList<>();
    private final BackgroundThread thread = new BackgroundThread();
    private final WakeableSleep sleep = new WakeableSleep();

    private @Nullable VaultSecret secret;
    private @Nullable Answer failure;
    private Backoff backoff = new Backoff();
    private Instant dueAt = Instant.EPOCH;
    private volatile boolean tokenReplaced;

    SecretWatch(VaultQuery query, VaultTokenManager tokens, SecretFetcher fetcher, SecretWatches cache) {
        this.query = query;
        this.tokens = tokens;
        this.fetcher = fetcher;
        this.cache = cache;
    }

    void add(Watcher watcher) {
        watchers.add(watcher);
        sleep.wake();
        thread.start("vault-read", this::run);
    }

    /** Returns whether that was the last watcher. */
    boolean remove(Watcher watcher) {
        watchers.remove(watcher);
        return watchers.isEmpty();
    }

    void wake() {
        tokenReplaced = true;
        sleep.wake();
    }

    void stop() {
        thread.stop();
    }

    private void run() throws InterruptedException {
        secret = cache.cached(query).orElse(null);
        while (true) {
            if (tokenReplaced || !Instant.now().isBefore(dueAt)) {
                tokenReplaced = false;
                attempt();
            }
            watchers.forEach(this::deliverLatest);
            sleep.sleepUntil(dueAt);
        }
    }

    /** A watcher that comes during an outage gets what is still good first, so that a task can restart meanwhile. */
    private void deliverLatest(Watcher watcher) {
        VaultSecret held = secret;
        Answer problem = failure;
        if (held != null
                && (problem == null
                        || (watcher.delivered == null
                                && !(held.issued() && held.lease().hasExpiredAt(Instant.now()))))) {
            watcher.deliver(new TaskSecrets.Found(held.reply()));
        }
        if (problem != null) {
            watcher.deliver(problem);
        }
    }

    private void attempt() throws InterruptedException {
        try {
            Caller caller = tokens.caller();
            try {
                refresh(caller);
            } catch (VaultClient.Refused e) {
                if (e.isInvalidToken()) {
                    tokens.refused(caller);
                }
                throw e;
            }
        } catch (IOException e) {
            failure = new TaskSecrets.Failed(Backoff.reason(e));
        }
        VaultSecret held = secret;
        if (failure == null && held != null) {
            backoff = new Backoff();
            dueAt = held.lease().dueAt();
        } else {
            dueAt = Instant.now().plus(backoff.next());
        }
    }

    private void refresh(Caller caller) throws IOException, InterruptedException {
        VaultSecret held = secret;
        if (held != null && held.endedWithItsToken(SecretFetcher.digest(caller))) {
            held = null;
        }
        if (held != null && isDue(held) && held.lease().renewable()) {
            held = fetcher.renew(caller, held);
        }
        if (held == null || (isDue(held) && !held.lease().renewable())) {
            held = fetcher.fetch(caller, query).orElse(null);
        }
        secret = held;
        failure = held == null ? new TaskSecrets.Missing() : null;
        if (held != null) {
            cache.store(query, held);
        }
    }

    private static boolean isDue(VaultSecret held) {
        return !Instant.now().isBefore(held.lease().dueAt());
    }
}

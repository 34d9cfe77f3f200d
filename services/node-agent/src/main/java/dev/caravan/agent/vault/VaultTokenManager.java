package dev.caravan.agent.vault;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.background.Backoff;
import dev.caravan.agent.background.BlockingAction;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.identity.IdentitySigner;
import dev.caravan.agent.identity.TaskIdentity;
import dev.caravan.agent.identity.TokenDelivery;
import dev.caravan.agent.vault.VaultClient.Caller;
import dev.caravan.events.internal.IdentityRequest;
import dev.caravan.model.format.Format;
import dev.caravan.model.job.Vault;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The token manager gets a task's Vault token with its workload identity, renews it, and replaces it when it cannot be
 * renewed. The task is told only once there is a new token, so an outage by itself restarts nothing.
 */
final class VaultTokenManager {
    @Format("vault-token")
    record SavedToken(String token, VaultLease lease) {
        @Override
        public String toString() {
            return "a Vault token";
        }
    }

    static final String EVENT = "Vault";

    private static final Duration REVOKING = Duration.ofSeconds(2);
    private static final System.Logger LOG = System.getLogger(VaultTokenManager.class.getName());

    private final TaskContext task;
    private final Vault block;
    private final VaultSettings settings;
    private final VaultClient client;
    private final TaskIdentity identity;
    private final TokenDelivery delivery;
    private final String namespace;
    private final BackgroundThread renewal = new BackgroundThread();
    private final WakeableSleep sleep = new WakeableSleep();

    /** This lock is held while the token changes, so that a start and the renewal never both log in. */
    private final Lock changing = new ReentrantLock();

    private volatile @Nullable SavedToken login;
    private volatile String refusedToken = "";
    private volatile Runnable replaced = () -> {};
    private boolean failureReported;

    VaultTokenManager(TaskContext task, Vault block, VaultSettings settings, VaultClient client) {
        this.task = task;
        this.block = block;
        this.settings = settings;
        this.client = client;
        identity = new TaskIdentity(task.find(IdentitySigner.class).orElseThrow(), IdentityRequest.VAULT);
        delivery = task.find(TokenDelivery.class).orElseThrow();
        namespace = block.namespace().isEmpty() ? settings.namespace() : block.namespace();
        // If the note is damaged, the token is replaced like one that Vault has revoked. The task's own copy is not
        // trusted.
        login = task.loadNote(SavedToken.class).value().orElse(null);
    }

    void whenReplaced(Runnable listener) {
        replaced = listener;
    }

    /** Waits until the task has a token. One that is still good is used again, so a restart needs no Vault. */
    void establish() throws IOException, InterruptedException {
        Backoff.retry(
                () -> exclusively(() -> {
                    SavedToken held = login;
                    if (held == null || !isGood(held)) {
                        adopt(logIn());
                    }
                }),
                why -> task.emitEvent(EVENT, "Waiting to log in to Vault with " + role() + ": " + why));
        resume();
    }

    void resume() throws IOException, InterruptedException {
        expose();
        if (!block.allowTokenExpiration() || login == null) {
            renewal.start("vault-token", this::keepRenewed);
        }
    }

    Caller caller() throws IOException {
        SavedToken held = login;
        if (held == null) {
            throw new IOException("the task has no Vault token yet");
        }
        return new Caller(held.token(), namespace);
    }

    /** Has a token replaced that Vault no longer knows. */
    void refused(Caller caller) {
        refusedToken = caller.token();
        sleep.wake();
    }

    void close() {
        renewal.stop();
    }

    /** Revoking gets one brief try: a token that is not revoked expires, as nobody renews it. */
    void revoke() {
        if (login == null) {
            return;
        }
        Thread revoking = Thread.startVirtualThread(() -> {
            try {
                client.put(caller(), "auth/token/revoke-self", Map.of());
            } catch (IOException | InterruptedException e) {
                LOG.log(System.Logger.Level.DEBUG, "The Vault token of a task is left to expire: {0}", e.getMessage());
            }
        });
        try {
            revoking.join(REVOKING);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void keepRenewed() throws InterruptedException {
        do {
            for (SavedToken held = login; held != null && !isDue(held); held = login) {
                sleep.sleepUntil(held.lease().dueAt());
            }
            Backoff.retry(() -> exclusively(this::renewOrReplace), why -> {
                failureReported = true;
                task.emitEvent(EVENT, "The Vault token cannot be renewed, and the task keeps running: " + why);
            });
            if (failureReported) {
                failureReported = false;
                task.emitEvent(EVENT, "The task has a good Vault token again");
            }
        } while (!block.allowTokenExpiration());
    }

    private void renewOrReplace() throws IOException, InterruptedException {
        SavedToken held = login;
        if (held != null && (!isDue(held) || (held.lease().renewable() && renew(held)))) {
            // The last try may have got this far, and failed to write the file or to tell the task.
            expose();
            delivery.deliverInBackground();
            return;
        }
        SavedToken fresh = logIn();
        var action = new TokenDelivery.ChangeAction(
                block.changeMode(), block.changeSignal(), "Vault: new Vault token acquired");
        delivery.replace(action, () -> {
            adopt(fresh);
            expose();
        });
    }

    /** Returns false if Vault will not renew the token. */
    private boolean renew(SavedToken held) throws IOException, InterruptedException {
        Instant asked = Instant.now();
        try {
            JsonNode auth =
                    client.put(caller(), "auth/token/renew-self", Map.of()).path("auth");
            VaultLease lease = held.lease()
                    .renewed(
                            auth.path("lease_duration").asLong(),
                            auth.path("renewable").asBoolean(),
                            asked);
            refusedToken = "";
            save(new SavedToken(held.token(), lease));
            return true;
        } catch (VaultClient.Refused e) {
            if (e.isFinal()) {
                return false;
            }
            throw e;
        }
    }

    private SavedToken logIn() throws IOException, InterruptedException {
        String role = block.role().isEmpty() ? settings.defaultRole() : block.role();
        Map<String, String> body = Map.of("jwt", identity.token(), "role", role);
        Instant asked = Instant.now();
        JsonNode auth = client.put(new Caller("", namespace), "auth/" + settings.jwtMount() + "/login", body)
                .path("auth");
        String token = auth.path("client_token").asText();
        if (token.isEmpty()) {
            throw new IOException("Vault's answer holds no token");
        }
        return new SavedToken(
                token,
                VaultLease.granted(
                        auth.path("lease_duration").asLong(),
                        auth.path("renewable").asBoolean(),
                        asked));
    }

    private void adopt(SavedToken fresh) throws IOException {
        save(fresh);
        sleep.wake();
        replaced.run();
    }

    private void save(SavedToken changed) throws IOException {
        login = changed;
        task.saveNote(changed);
    }

    private synchronized void expose() throws IOException, InterruptedException {
        SavedToken held = login;
        if (held == null) {
            return;
        }
        if (!block.disableFile()) {
            delivery.write("secrets/vault_token", held.token());
        }
        var variables = new HashMap<>(Map.of("VAULT_TOKEN", held.token(), "VAULT_NAMESPACE", namespace));
        variables.values().removeIf(value -> value.isEmpty() || !block.env());
        task.setVariables(variables);
    }

    private boolean isGood(SavedToken held) {
        return !held.lease().hasExpiredAt(Instant.now()) && !held.token().equals(refusedToken);
    }

    private boolean isDue(SavedToken held) {
        return !isGood(held) || !Instant.now().isBefore(held.lease().dueAt());
    }

    private String role() {
        return block.role().isEmpty() ? "the default role" : "role \"" + block.role() + "\"";
    }

    private boolean exclusively(BlockingAction change) throws IOException, InterruptedException {
        changing.lockInterruptibly();
        try {
            change.run();
            return true;
        } finally {
            changing.unlock();
        }
    }
}

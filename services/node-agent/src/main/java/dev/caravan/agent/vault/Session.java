package dev.caravan.agent.vault;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.identity.Handover;
import dev.caravan.agent.identity.KeptIdentity;
import dev.caravan.agent.identity.Signer;
import dev.caravan.agent.identity.TaskIdentity;
import dev.caravan.agent.routine.Backoff;
import dev.caravan.agent.routine.Routine;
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
 * A task's Vault token: got with its workload identity, renewed, and replaced when it cannot be. The task hears of it
 * only once there is a new one, so an outage by itself restarts nothing.
 */
final class Session {
    @Format("vault-token")
    record Login(String token, Lease lease) {
        @Override
        public String toString() {
            return "a Vault token";
        }
    }

    static final String EVENT = "Vault";

    private static final Duration REVOKING = Duration.ofSeconds(2);
    private static final System.Logger LOG = System.getLogger(Session.class.getName());

    private final TaskContext task;
    private final Vault block;
    private final VaultSettings settings;
    private final VaultClient client;
    private final TaskIdentity identity;
    private final Handover handover;
    private final String namespace;
    private final Routine keeper = new Routine();
    private final Alarm alarm = new Alarm();

    /** Held while the token is being changed, so that a start and the keeper never both log in. */
    private final Lock changing = new ReentrantLock();

    private volatile @Nullable Login login;
    private volatile String refusedToken = "";
    private volatile Runnable replaced = () -> {};
    private boolean troubled;

    Session(TaskContext task, Vault block, VaultSettings settings, VaultClient client) {
        this.task = task;
        this.block = block;
        this.settings = settings;
        this.client = client;
        identity = new KeptIdentity(task.find(Signer.class).orElseThrow(), IdentityRequest.VAULT);
        handover = task.find(Handover.class).orElseThrow();
        namespace = block.namespace().isEmpty() ? settings.namespace() : block.namespace();
        // If the note is damaged, the token is replaced like one that Vault has revoked. The task's own copy is not
        // trusted.
        login = task.recall(Login.class).value().orElse(null);
    }

    void whenReplaced(Runnable listener) {
        replaced = listener;
    }

    /** Waits until the task has a token. One that is still good is used again, so a restart needs no Vault. */
    void establish() throws IOException, InterruptedException {
        Backoff.persist(
                () -> exclusively(() -> {
                    Login held = login;
                    if (held == null || !isGood(held)) {
                        adopt(logIn());
                    }
                }),
                why -> task.tell(EVENT, "Waiting to log in to Vault with " + role() + ": " + why));
        resume();
    }

    void resume() throws IOException, InterruptedException {
        show();
        if (!block.allowTokenExpiration() || login == null) {
            keeper.start("vault-token", this::keep);
        }
    }

    Caller caller() throws IOException {
        Login held = login;
        if (held == null) {
            throw new IOException("the task has no Vault token yet");
        }
        return new Caller(held.token(), namespace);
    }

    /** Vault does not know this token any more. */
    void refused(Caller caller) {
        refusedToken = caller.token();
        alarm.ring();
    }

    void close() {
        keeper.stop();
    }

    /** One brief try: a token that is not revoked expires, as nobody renews it. */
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

    private void keep() throws InterruptedException {
        do {
            for (Login held = login; held != null && !isDue(held); held = login) {
                alarm.sleepUntil(held.lease().dueAt());
            }
            Backoff.persist(() -> exclusively(this::renewOrReplace), why -> {
                troubled = true;
                task.tell(EVENT, "The Vault token cannot be renewed, and the task keeps running: " + why);
            });
            if (troubled) {
                troubled = false;
                task.tell(EVENT, "The task has a good Vault token again");
            }
        } while (!block.allowTokenExpiration());
    }

    private void renewOrReplace() throws IOException, InterruptedException {
        Login held = login;
        if (held != null && (!isDue(held) || (held.lease().renewable() && renew(held)))) {
            // The last try may have got this far, and failed to write the file or to tell the task.
            show();
            handover.payAside();
            return;
        }
        Login fresh = logIn();
        var reaction =
                new Handover.Reaction(block.changeMode(), block.changeSignal(), "Vault: new Vault token acquired");
        handover.replace(reaction, () -> {
            adopt(fresh);
            show();
        });
    }

    /** Returns false if Vault will not. */
    private boolean renew(Login held) throws IOException, InterruptedException {
        Instant asked = Instant.now();
        try {
            JsonNode auth =
                    client.put(caller(), "auth/token/renew-self", Map.of()).path("auth");
            Lease lease = held.lease()
                    .renewed(
                            auth.path("lease_duration").asLong(),
                            auth.path("renewable").asBoolean(),
                            asked);
            refusedToken = "";
            save(new Login(held.token(), lease));
            return true;
        } catch (VaultClient.Refused e) {
            if (e.isFinal()) {
                return false;
            }
            throw e;
        }
    }

    private Login logIn() throws IOException, InterruptedException {
        String role = block.role().isEmpty() ? settings.defaultRole() : block.role();
        Map<String, String> body = Map.of("jwt", identity.token(), "role", role);
        Instant asked = Instant.now();
        JsonNode auth = client.put(new Caller("", namespace), "auth/" + settings.jwtMount() + "/login", body)
                .path("auth");
        String token = auth.path("client_token").asText();
        if (token.isEmpty()) {
            throw new IOException("Vault's answer holds no token");
        }
        return new Login(
                token,
                Lease.granted(
                        auth.path("lease_duration").asLong(),
                        auth.path("renewable").asBoolean(),
                        asked));
    }

    private void adopt(Login fresh) throws IOException {
        save(fresh);
        alarm.ring();
        replaced.run();
    }

    private void save(Login changed) throws IOException {
        login = changed;
        task.remember(changed);
    }

    private synchronized void show() throws IOException, InterruptedException {
        Login held = login;
        if (held == null) {
            return;
        }
        if (!block.disableFile()) {
            handover.write("secrets/vault_token", held.token());
        }
        var variables = new HashMap<>(Map.of("VAULT_TOKEN", held.token(), "VAULT_NAMESPACE", namespace));
        variables.values().removeIf(value -> value.isEmpty() || !block.env());
        task.setVariables(variables);
    }

    private boolean isGood(Login held) {
        return !held.lease().hasExpiredAt(Instant.now()) && !held.token().equals(refusedToken);
    }

    private boolean isDue(Login held) {
        return !isGood(held) || !Instant.now().isBefore(held.lease().dueAt());
    }

    private String role() {
        return block.role().isEmpty() ? "the default role" : "role \"" + block.role() + "\"";
    }

    private boolean exclusively(Handover.Change change) throws IOException, InterruptedException {
        changing.lockInterruptibly();
        try {
            change.make();
            return true;
        } finally {
            changing.unlock();
        }
    }
}

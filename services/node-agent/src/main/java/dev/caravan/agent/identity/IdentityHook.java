package dev.caravan.agent.identity;

import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.background.Backoff;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.agent.files.TaskFiles;
import dev.caravan.events.internal.IdentityRequest;
import dev.caravan.model.format.Format;
import dev.caravan.model.job.Identity;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The identity hook gives a task the identities that it asks for, as variables or files, and renews those that expire.
 */
final class IdentityHook implements TaskHook {
    @Format("workload-identities")
    record SavedTokens(Map<String, IdentityToken> tokens) {}

    /** An exposed identity is an {@code identity} block that shows its token to the task. */
    private record Exposed(String name, Identity block, BackgroundThread renewal) {
        boolean isDefault() {
            return name.equals(IdentityRequest.DEFAULT);
        }

        String variable() {
            return isDefault() ? "NOMAD_TOKEN" : "NOMAD_TOKEN_" + name;
        }

        String path() {
            if (!block.filepath().isEmpty()) {
                return block.filepath();
            }
            return isDefault() ? "secrets/nomad_token" : "secrets/nomad_" + name + ".jwt";
        }
    }

    private static final String EVENT = "Identity";

    private final TaskContext task;
    private final IdentitySigner signer;
    private final TokenDelivery delivery;
    private final List<Exposed> exposed;
    private final Map<String, IdentityToken> tokens = new ConcurrentHashMap<>();

    IdentityHook(TaskContext task, IdentitySigner signer) {
        this.task = task;
        this.signer = signer;

        exposed = Stream.concat(Stream.ofNullable(task.task().identity()), task.task().identities().stream())
                .filter(block -> block.env() || block.file())
                .map(block -> new Exposed(
                        block.name().isEmpty() ? IdentityRequest.DEFAULT : block.name(), block, new BackgroundThread()))
                .toList();
        delivery = new TokenDelivery(task, possibleActions());
        // If the note is damaged, each token is fetched anew and handed over as at a renewal.
        task.loadNote(SavedTokens.class).value().ifPresent(held -> tokens.putAll(held.tokens()));
        task.provide(IdentitySigner.class, signer);
        task.provide(TokenDelivery.class, delivery);
        task.provide(TaskIdentity.class, new TaskIdentity(signer, IdentityRequest.DEFAULT));
    }

    /** A token that is still good is used again, so a task can restart while job-api is away. */
    @Override
    public void prepare() throws HookFailure, IOException, InterruptedException {
        for (Exposed identity : exposed) {
            IdentityToken held = tokens.get(identity.name());
            if (held == null || Instant.now().isAfter(held.expiresAt())) {
                save(
                        identity,
                        Backoff.retry(
                                () -> fetch(identity),
                                why -> task.emitEvent(
                                        EVENT, "Waiting for identity \"" + identity.name() + "\": " + why)));
            }
            try {
                expose(identity);
            } catch (TaskFiles.Escape e) {
                throw HookFailure.permanent(
                        EVENT, "The filepath of identity \"" + identity.name() + "\": " + e.getMessage());
            }
            startRenewing(identity);
        }
    }

    /** Resuming waits for nothing, or an outage of job-api would keep the later stages from resuming. */
    @Override
    public void resume() throws IOException, InterruptedException {
        for (Exposed identity : exposed) {
            if (tokens.containsKey(identity.name())) {
                expose(identity);
            }
            startRenewing(identity);
        }
        delivery.deliverInBackground();
    }

    @Override
    public Launch adjust(Launch launch) throws HookFailure {
        try {
            delivery.launching();
            return launch;
        } catch (IOException e) {
            throw HookFailure.retryable(EVENT, "The agent cannot save its notes: " + Backoff.reason(e));
        }
    }

    /** A token may have been replaced while the driver was starting the task. */
    @Override
    public void started() {
        delivery.deliverInBackground();
    }

    @Override
    public void close(CloseReason why) {
        exposed.forEach(identity -> identity.renewal().stop());
    }

    private List<TokenDelivery.ChangeAction> possibleActions() {
        String reason = "A token may have been replaced";
        return Stream.concat(
                        exposed.stream()
                                .map(Exposed::block)
                                .map(it -> new TokenDelivery.ChangeAction(it.changeMode(), it.changeSignal(), reason)),
                        Stream.ofNullable(task.task().vault())
                                .map(it -> new TokenDelivery.ChangeAction(it.changeMode(), it.changeSignal(), reason)))
                .toList();
    }

    private void startRenewing(Exposed identity) {
        IdentityToken held = tokens.get(identity.name());
        if (held == null || !held.renewAt().equals(IdentityToken.NEVER)) {
            identity.renewal().start("identity-renewal", () -> keepRenewed(identity));
        }
    }

    private void keepRenewed(Exposed identity) throws InterruptedException {
        Identity block = identity.block();
        var action = new TokenDelivery.ChangeAction(
                block.changeMode(), block.changeSignal(), "Identity \"" + identity.name() + "\" was renewed");
        while (true) {
            IdentityToken held = tokens.get(identity.name());
            Duration left = held == null ? Duration.ZERO : Duration.between(Instant.now(), held.renewAt());
            if (left.isPositive()) {
                // The token is looked at again afterwards, since preparing may have fetched a newer one meanwhile.
                Thread.sleep(left);
                continue;
            }
            Backoff.retry(
                    () -> {
                        IdentityToken fresh = fetch(identity);
                        delivery.replace(action, () -> {
                            save(identity, fresh);
                            expose(identity);
                        });
                        return fresh;
                    },
                    why -> task.emitEvent(
                            EVENT,
                            "Identity \"%s\" cannot be renewed, and the task keeps the one it has: %s"
                                    .formatted(identity.name(), why)));
        }
    }

    private IdentityToken fetch(Exposed identity) throws IOException, InterruptedException {
        Instant asked = Instant.now();
        return IdentityToken.of(signer.sign(identity.name()), asked);
    }

    private synchronized void save(Exposed identity, IdentityToken token) throws IOException {
        tokens.put(identity.name(), token);
        task.saveNote(new SavedTokens(tokens));
    }

    private synchronized void expose(Exposed identity) throws IOException, InterruptedException {
        if (identity.block().file()) {
            String jwt = Objects.requireNonNull(tokens.get(identity.name())).jwt();
            delivery.write(task.environment().interpolate(identity.path()), jwt);
        }
        var variables = new HashMap<String, String>();
        for (Exposed each : exposed) {
            IdentityToken token = tokens.get(each.name());
            if (each.block().env() && token != null) {
                variables.put(each.variable(), token.jwt());
            }
        }
        task.setVariables(variables);
    }
}

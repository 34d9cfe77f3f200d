package dev.caravan.agent.identity;

import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.agent.files.TaskFiles;
import dev.caravan.agent.routine.Backoff;
import dev.caravan.agent.routine.Routine;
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

/** Gives a task the identities that it asks for in its environment or as files, and renews those that expire. */
final class IdentityHook implements TaskHook {
    @Format("workload-identities")
    record Held(Map<String, Token> tokens) {}

    /** An {@code identity} block that shows its token to the task. */
    private record Shown(String name, Identity block, Routine renewal) {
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
    private final Signer signer;
    private final Handover handover;
    private final List<Shown> shown;
    private final Map<String, Token> tokens = new ConcurrentHashMap<>();

    IdentityHook(TaskContext task, Signer signer) {
        this.task = task;
        this.signer = signer;

        shown = Stream.concat(Stream.ofNullable(task.task().identity()), task.task().identities().stream())
                .filter(block -> block.env() || block.file())
                .map(block -> new Shown(
                        block.name().isEmpty() ? IdentityRequest.DEFAULT : block.name(), block, new Routine()))
                .toList();
        handover = new Handover(task, possibleReactions());
        // If the note is damaged, each token is fetched anew and handed over as at a renewal.
        task.recall(Held.class).value().ifPresent(held -> tokens.putAll(held.tokens()));
        task.provide(Signer.class, signer);
        task.provide(Handover.class, handover);
        task.provide(TaskIdentity.class, new KeptIdentity(signer, IdentityRequest.DEFAULT));
    }

    /** A token that is still good is used again, so a task can restart while job-api is away. */
    @Override
    public void prepare() throws HookFailure, IOException, InterruptedException {
        for (Shown identity : shown) {
            Token held = tokens.get(identity.name());
            if (held == null || Instant.now().isAfter(held.expiresAt())) {
                keep(
                        identity,
                        Backoff.persist(
                                () -> fetch(identity),
                                why -> task.tell(EVENT, "Waiting for identity \"" + identity.name() + "\": " + why)));
            }
            try {
                show(identity);
            } catch (TaskFiles.Escape e) {
                throw HookFailure.lasting(
                        EVENT, "The filepath of identity \"" + identity.name() + "\": " + e.getMessage());
            }
            startRenewing(identity);
        }
    }

    /** Waits for nothing, or an outage of job-api would keep the later stages from resuming. */
    @Override
    public void resume() throws IOException, InterruptedException {
        for (Shown identity : shown) {
            if (tokens.containsKey(identity.name())) {
                show(identity);
            }
            startRenewing(identity);
        }
        handover.payAside();
    }

    @Override
    public Launch adjust(Launch launch) throws HookFailure {
        try {
            handover.launching();
            return launch;
        } catch (IOException e) {
            throw HookFailure.passing(EVENT, "The agent cannot save its notes: " + Backoff.reason(e));
        }
    }

    /** A token may have been replaced while the driver was starting the task. */
    @Override
    public void started() {
        handover.payAside();
    }

    @Override
    public void close(Closing why) {
        shown.forEach(identity -> identity.renewal().stop());
    }

    private List<Handover.Reaction> possibleReactions() {
        String reason = "A token may have been replaced";
        return Stream.concat(
                        shown.stream()
                                .map(Shown::block)
                                .map(it -> new Handover.Reaction(it.changeMode(), it.changeSignal(), reason)),
                        Stream.ofNullable(task.task().vault())
                                .map(it -> new Handover.Reaction(it.changeMode(), it.changeSignal(), reason)))
                .toList();
    }

    private void startRenewing(Shown identity) {
        Token held = tokens.get(identity.name());
        if (held == null || !held.renewAt().equals(Token.NEVER)) {
            identity.renewal().start("identity-renewal", () -> keepRenewed(identity));
        }
    }

    private void keepRenewed(Shown identity) throws InterruptedException {
        Identity block = identity.block();
        var reaction = new Handover.Reaction(
                block.changeMode(), block.changeSignal(), "Identity \"" + identity.name() + "\" was renewed");
        while (true) {
            Token held = tokens.get(identity.name());
            Duration left = held == null ? Duration.ZERO : Duration.between(Instant.now(), held.renewAt());
            if (left.isPositive()) {
                // Looked at again afterwards: preparing may have fetched a newer one meanwhile.
                Thread.sleep(left);
                continue;
            }
            Backoff.persist(
                    () -> {
                        Token fresh = fetch(identity);
                        handover.replace(reaction, () -> {
                            keep(identity, fresh);
                            show(identity);
                        });
                        return fresh;
                    },
                    why -> task.tell(
                            EVENT,
                            "Identity \"%s\" cannot be renewed, and the task keeps the one it has: %s"
                                    .formatted(identity.name(), why)));
        }
    }

    private Token fetch(Shown identity) throws IOException, InterruptedException {
        Instant asked = Instant.now();
        return Token.of(signer.sign(identity.name()), asked);
    }

    private synchronized void keep(Shown identity, Token token) throws IOException {
        tokens.put(identity.name(), token);
        task.remember(new Held(tokens));
    }

    private synchronized void show(Shown identity) throws IOException, InterruptedException {
        if (identity.block().file()) {
            String jwt = Objects.requireNonNull(tokens.get(identity.name())).jwt();
            handover.write(task.environment().interpolate(identity.path()), jwt);
        }
        var variables = new HashMap<String, String>();
        for (Shown each : shown) {
            Token token = tokens.get(each.name());
            if (each.block().env() && token != null) {
                variables.put(each.variable(), token.jwt());
            }
        }
        task.setVariables(variables);
    }
}

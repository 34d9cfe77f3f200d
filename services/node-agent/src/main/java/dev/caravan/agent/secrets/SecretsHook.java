package dev.caravan.agent.secrets;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.background.Backoff;
import dev.caravan.agent.budget.OverBudget;
import dev.caravan.agent.budget.TaskBudget;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.agent.identity.TaskIdentity;
import dev.caravan.agent.vault.TaskSecrets;
import dev.caravan.agent.vault.VaultQuery;
import dev.caravan.events.internal.JobApiClient;
import dev.caravan.model.job.Secret;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The secrets hook reads a task's secrets before each start. A running task is not told of a change, and an outage
 * leaves the last values.
 */
final class SecretsHook implements TaskHook {
    private static final String EVENT = "Secret";
    private static final Pattern REFERENCE = Pattern.compile("(?<!\\$)\\$\\{(secret\\.[^${}]++)}");

    private final TaskContext task;
    private final Map<String, JsonNode> values = new ConcurrentHashMap<>();
    private final Map<String, TaskSecrets.Answer> fromVault = new ConcurrentHashMap<>();
    private final Map<String, TaskSecrets.Subscription> watches = new ConcurrentHashMap<>();
    private final BackgroundThread catchingUp = new BackgroundThread();

    SecretsHook(TaskContext task) {
        this.task = task;
    }

    @Override
    public void prepare() throws HookFailure, InterruptedException {
        catchingUp.stop();
        for (Secret secret : task.task().secrets()) {
            if (!secret.provider().equals("nomad") && !isFromVault(secret)) {
                throw HookFailure.permanent(
                        EVENT,
                        "Secret \"%s\" needs the provider \"nomad\", or \"vault\" and a vault block"
                                .formatted(secret.name()));
            }
        }
        Map<String, String> references = readAll();
        // A reference that was left as written would reach the task as its password.
        Matcher used = REFERENCE.matcher(
                Json.text(List.of(task.task().env(), task.task().config())));
        while (used.find()) {
            if (!references.containsKey(used.group(1).strip())) {
                throw HookFailure.retryable(
                        EVENT, "The task uses " + used.group() + ", but there is no such secret or key");
            }
        }
    }

    /** The secrets are read again to renew their Vault leases, and for commands that are run in the task. */
    @Override
    public void resume() {
        catchingUp.start("secrets", () -> {
            try {
                readAll();
            } catch (HookFailure e) {
                task.emitEvent(e.eventType(), e.reason());
            }
        });
    }

    @Override
    public void close(CloseReason why) {
        catchingUp.stop();
        watches.values().forEach(TaskSecrets.Subscription::close);
    }

    private Map<String, String> readAll() throws HookFailure, InterruptedException {
        var references = new HashMap<String, String>();
        for (Secret secret : task.task().secrets()) {
            JsonNode items = Backoff.retry(
                    () -> isFromVault(secret) ? vault(secret) : variable(secret),
                    why -> task.emitEvent(
                            EVENT, "Waiting for secret \"%s\" at %s: %s".formatted(secret.name(), secret.path(), why)));
            items.forEachEntry((key, value) -> references.put(
                    "secret." + secret.name() + "." + key, value.isValueNode() ? value.asText() : value.toString()));
            try {
                // Each value is also kept as it was read.
                task.budget().keep(this, 2 * TaskBudget.bytesOf(references));
            } catch (OverBudget e) {
                throw HookFailure.permanent(EVENT, "Secret \"%s\": %s".formatted(secret.name(), e.reason()));
            }
        }
        task.setReferences(references);
        return references;
    }

    private boolean isFromVault(Secret secret) {
        return secret.provider().equals("vault") && task.find(TaskSecrets.class).isPresent();
    }

    private JsonNode variable(Secret secret) throws IOException, InterruptedException {
        Object namespace =
                secret.config().getOrDefault("namespace", task.allocation().namespace());
        String url =
                "/v1/var/" + escaped(path(secret)).replace("%2F", "/") + "?namespace=" + escaped(namespace.toString());
        try {
            String identity = task.find(TaskIdentity.class).orElseThrow().token();
            JsonNode items =
                    task.host().api().getAsTask(url, identity, JsonNode.class).path("Items");
            values.put(secret.name(), items);
            return items;
        } catch (IOException e) {
            JsonNode last = values.get(secret.name());
            if (last == null || e instanceof JobApiClient.Refused) {
                throw e;
            }
            task.emitEvent(EVENT, "Secret \"%s\" may be stale: %s".formatted(secret.name(), Backoff.reason(e)));
            return last;
        }
    }

    /** The watch stays, so that a Vault lease is renewed and the next start finds the latest values. */
    private JsonNode vault(Secret secret) throws IOException, InterruptedException {
        var heard = new CountDownLatch(1);
        if (!watches.containsKey(secret.name())) {
            var query = new VaultQuery.Read(path(secret));
            watches.put(
                    secret.name(), task.find(TaskSecrets.class).orElseThrow().watch(query, answer -> {
                        fromVault.merge(secret.name(), answer, SecretsHook::better);
                        heard.countDown();
                    }));
            heard.await();
        }
        return switch (fromVault.get(secret.name())) {
            case TaskSecrets.Found(JsonNode reply) ->
                reply.at("kv_v2".equals(secret.config().get("engine")) ? "/data/data" : "/data");
            case TaskSecrets.Failed(String reason) -> throw new IOException(reason);
            case TaskSecrets.Missing _ -> throw new IOException("Vault has nothing there");
            case null -> throw new IOException("Vault has not answered yet");
        };
    }

    private static TaskSecrets.Answer better(TaskSecrets.Answer before, TaskSecrets.Answer now) {
        return before instanceof TaskSecrets.Found && now instanceof TaskSecrets.Failed ? before : now;
    }

    private String path(Secret secret) {
        return task.environment().interpolate(secret.path());
    }

    private static String escaped(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }
}

package dev.caravan.agent.templates.watch;

import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.budget.OverBudget;
import dev.caravan.agent.consul.TaskConsulToken;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.identity.TaskIdentity;
import dev.caravan.agent.vault.TaskSecrets;
import dev.caravan.agent.vault.VaultQuery;
import dev.caravan.model.json.Json;
import dev.caravan.template.query.QueryAnswer;
import dev.caravan.template.query.TemplateQuery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Template data is the latest answers to the queries of one task's templates. */
public final class TemplateData {
    /** Past these limits, catching up would cost more than the second signal that it spares. */
    private static final int MOST_TO_CATCH_UP = 64;

    private static final Duration CATCHING_UP = Duration.ofSeconds(2);

    /** A watch has a thread, and may have a connection. */
    private static final int WATCH_BYTES = 12 << 10;

    /** Vault's watches keep each answer as a tree too. */
    private static final int VAULT_COPIES = 4;

    private static final Duration AFTER_REFUSAL = Duration.ofSeconds(10);

    /** An entry is the task's budget key for its answer, and its query is the key for its watch. */
    private final class Entry implements Consumer<WatchUpdate> {
        final TemplateQuery query;
        volatile @Nullable QueryAnswer answer;
        volatile @Nullable WatchUpdate latest;
        volatile QuerySubscription subscription = () -> {};

        volatile boolean listening;

        Entry(TemplateQuery query) {
            this.query = query;
        }

        @Override
        public synchronized void accept(WatchUpdate update) {
            if (!listening || update.equals(latest)) {
                return;
            }
            try {
                if (update instanceof WatchUpdate.Fresh(QueryAnswer fresh)) {
                    keep(fresh);
                } else if (update instanceof WatchUpdate.Doubtful(QueryAnswer doubtful) && !hasFiles) {
                    keep(doubtful);
                }
                latest = update;
                changed.run();
            } catch (OverBudget e) {
                deny(e);
                // The watch would hold what was refused, and cannot be closed from its own call.
                BackgroundThread.spawn("template-watch-close", () -> closeIfRefused(this));
            }
        }

        private void keep(QueryAnswer given) throws OverBudget {
            long bytes = given instanceof QueryAnswer.Found(String body) ? body.length() : 0;
            task.budget().keepShared(this, given, query instanceof TemplateQuery.Vault ? VAULT_COPIES * bytes : bytes);
            answer = given;
        }

        synchronized void listen(boolean on) {
            listening = on;
        }

        /** The last answer stands, and the query is asked again later. */
        synchronized void deny(OverBudget why) {
            listening = false;
            if (!(latest instanceof WatchUpdate.Denied)) {
                latest = new WatchUpdate.Denied(why.reason());
                changed.run();
            }
            retries.start("template-watch-retry", TemplateData.this::retryRefused);
        }
    }

    private final BackgroundThread retries = new BackgroundThread();
    private final Map<TemplateQuery, Entry> entries = new ConcurrentHashMap<>();
    private final QueryWatches watches;
    private final TaskContext task;
    private final Runnable changed;
    private final QueryOwner owner;
    private volatile boolean hasFiles;
    private boolean closed;

    /** @param changed must not block */
    public TemplateData(QueryWatches watches, TaskContext task, Runnable changed) {
        this.watches = watches;
        this.task = task;
        this.changed = changed;
        owner = new QueryOwner(task.job().key(), this);
    }

    /** From now on, an answer that may be older than the task's files is not taken. */
    public void noteFiles() {
        hasFiles = true;
    }

    /** Watches these queries, and no others. */
    public synchronized void follow(Set<TemplateQuery> wanted) {
        forget(query -> !wanted.contains(query));
        for (TemplateQuery query : wanted) {
            if (!closed && !entries.containsKey(query)) {
                var entry = new Entry(query);
                entries.put(query, entry);
                open(entry);
            }
        }
    }

    public synchronized void forget(Predicate<TemplateQuery> unwanted) {
        entries.forEach((query, entry) -> {
            if (unwanted.test(query)) {
                entry.listen(false);
                unsubscribe(entry);
                entries.remove(query);
                task.budget().release(entry);
            }
        });
    }

    private void open(Entry entry) {
        try {
            task.budget().keep(entry.query, WATCH_BYTES);
            entry.listen(true);
            entry.subscription = subscribe(entry.query, entry);
            task.budget().keepShared(entry.query, entry.subscription.watch(), WATCH_BYTES);
        } catch (OverBudget e) {
            entry.deny(e);
            unsubscribe(entry);
        }
    }

    private void unsubscribe(Entry entry) {
        entry.subscription.close();
        entry.subscription = () -> {};
        task.budget().release(entry.query);
    }

    private synchronized void closeIfRefused(Entry entry) {
        if (!entry.listening && entry.equals(entries.get(entry.query))) {
            unsubscribe(entry);
        }
    }

    private void retryRefused() throws InterruptedException {
        while (true) {
            Thread.sleep(AFTER_REFUSAL);
            synchronized (this) {
                entries.values().stream().filter(entry -> !entry.listening).forEach(entry -> {
                    unsubscribe(entry);
                    open(entry);
                });
            }
        }
    }

    public synchronized void close() {
        closed = true;
        retries.stop();
        forget(_ -> true);
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    public Map<TemplateQuery, QueryAnswer> answers() {
        var answers = new HashMap<TemplateQuery, QueryAnswer>();
        entries.forEach((query, entry) -> {
            QueryAnswer answer = entry.answer;
            if (answer != null) {
                answers.put(query, answer);
            }
        });
        return answers;
    }

    /** Returns the reason for each query whose source does not answer. */
    public Map<TemplateQuery, String> failures() {
        var failures = new HashMap<TemplateQuery, String>();
        entries.forEach((query, entry) -> {
            switch (entry.latest) {
                case WatchUpdate.Unavailable unavailable -> failures.put(query, unavailable.reason());
                case WatchUpdate.Doubtful _ -> failures.put(query, WatchUpdate.Doubtful.REASON);
                case WatchUpdate.Denied denied -> failures.put(query, denied.reason());
                case null, default -> {}
            }
        });
        return failures;
    }

    /** Returns why the task will never get an answer, if that is so. */
    public Optional<String> denial(TemplateQuery query) {
        Entry entry = entries.get(query);
        return entry != null && entry.latest instanceof WatchUpdate.Denied denied
                ? Optional.of("it cannot read " + query.describe() + ": " + denied.reason())
                : Optional.empty();
    }

    /**
     * Things that changed together are reported by their watches one by one. This asks after the others, so that the
     * task hears of them as one change.
     */
    public void catchUp(long nanoTime) throws InterruptedException {
        if (entries.size() < 2 || entries.size() > MOST_TO_CATCH_UP) {
            return;
        }
        List<Callable<Boolean>> reads = new ArrayList<>();
        entries.values()
                .forEach(entry -> reads.add(() -> {
                    entry.subscription.catchUp(nanoTime);
                    return true;
                }));
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            threads.invokeAll(reads, CATCHING_UP.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private QuerySubscription subscribe(TemplateQuery query, Consumer<WatchUpdate> listener) {
        return switch (query) {
            case TemplateQuery.Consul consul ->
                task.find(TaskConsulToken.class)
                        .map(token -> ConsulSubscription.open(
                                token, (secret, relay) -> watches.watch(consul, secret, owner, relay), listener))
                        .orElseGet(() -> refuse("the task has no Consul token", listener));
            case TemplateQuery.Local local -> LocalWatch.start(local, task.files(), task.budget(), listener);
            case TemplateQuery.Cluster cluster ->
                task.find(TaskIdentity.class)
                        .map(identity -> watches.watch(cluster, task.job().namespace(), identity, owner, listener))
                        .orElseGet(() -> refuse("the task has no identity", listener));
            case TemplateQuery.Vault vault -> {
                Optional<TaskSecrets> secrets = task.find(TaskSecrets.class);
                yield secrets.isEmpty()
                        ? refuse("the task has no vault block", listener)
                        : secrets.get().watch(translate(vault), answer -> listener.accept(translate(answer)))::close;
            }
        };
    }

    private static QuerySubscription refuse(String reason, Consumer<WatchUpdate> listener) {
        listener.accept(new WatchUpdate.Denied(reason));
        return () -> {};
    }

    private static VaultQuery translate(TemplateQuery.Vault query) {
        return switch (query) {
            case TemplateQuery.Secret secret -> new VaultQuery.Read(secret.path());
            case TemplateQuery.SecretWrite write -> new VaultQuery.Write(write.path(), write.arguments());
            case TemplateQuery.SecretNames names -> new VaultQuery.Keys(names.path());
        };
    }

    private static WatchUpdate translate(TaskSecrets.Answer answer) {
        return switch (answer) {
            case TaskSecrets.Found found -> new WatchUpdate.Fresh(QueryAnswer.of(Json.bytes(found.reply())));
            case TaskSecrets.Missing _ -> new WatchUpdate.Fresh(QueryAnswer.ABSENT);
            case TaskSecrets.Failed failed -> new WatchUpdate.Unavailable(failed.reason());
        };
    }
}

package dev.caravan.agent.templates.watch;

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

/** The latest answers to the queries of one task's templates. */
public final class TaskData {
    /** Past these, catching up would cost more than the second signal that it spares. */
    private static final int MOST_TO_CATCH_UP = 64;

    private static final Duration CATCHING_UP = Duration.ofSeconds(2);

    private final class Entry implements Consumer<News> {
        volatile @Nullable QueryAnswer answer;
        volatile @Nullable News latest;
        volatile Subscription subscription = () -> {};

        @Override
        public void accept(News news) {
            if (!news.equals(latest)) {
                if (news instanceof News.Fresh fresh) {
                    answer = fresh.answer();
                }
                latest = news;
                changed.run();
            }
        }
    }

    private final Map<TemplateQuery, Entry> entries = new ConcurrentHashMap<>();
    private final Watches watches;
    private final TaskContext task;
    private final Runnable changed;
    private boolean closed;

    /** @param changed must not block */
    public TaskData(Watches watches, TaskContext task, Runnable changed) {
        this.watches = watches;
        this.task = task;
        this.changed = changed;
    }

    /** Watches these, and no others. */
    public synchronized void follow(Set<TemplateQuery> wanted) {
        for (TemplateQuery query : wanted) {
            if (!closed && !entries.containsKey(query)) {
                var entry = new Entry();
                entries.put(query, entry);
                entry.subscription = subscribe(query, entry);
            }
        }
        forget(query -> !wanted.contains(query));
    }

    public synchronized void forget(Predicate<TemplateQuery> unwanted) {
        entries.forEach((query, entry) -> {
            if (unwanted.test(query)) {
                entries.remove(query);
                entry.subscription.close();
            }
        });
    }

    public synchronized void close() {
        closed = true;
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

    /** Why each source that does not answer does not. */
    public Map<TemplateQuery, String> troubles() {
        var troubles = new HashMap<TemplateQuery, String>();
        entries.forEach((query, entry) -> {
            switch (entry.latest) {
                case News.Trouble trouble -> troubles.put(query, trouble.reason());
                case News.Refused refused -> troubles.put(query, refused.reason());
                case null, default -> {}
            }
        });
        return troubles;
    }

    /** Why the task will never get an answer, if that is so. */
    public Optional<String> refusal(TemplateQuery query) {
        Entry entry = entries.get(query);
        return entry != null && entry.latest instanceof News.Refused refused
                ? Optional.of("it cannot read " + query.describe() + ": " + refused.reason())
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

    private Subscription subscribe(TemplateQuery query, Consumer<News> listener) {
        return switch (query) {
            case TemplateQuery.Consul consul -> watches.watch(consul, listener);
            case TemplateQuery.Local local -> LocalWatch.start(local, task.files(), listener);
            case TemplateQuery.Cluster cluster ->
                task.find(TaskIdentity.class)
                        .map(identity -> watches.watch(cluster, task.job().namespace(), identity, listener))
                        .orElseGet(() -> refuse("the task has no identity", listener));
            case TemplateQuery.Vault vault -> {
                Optional<TaskSecrets> secrets = task.find(TaskSecrets.class);
                yield secrets.isEmpty()
                        ? refuse("the task has no vault block", listener)
                        : secrets.get().watch(translate(vault), answer -> listener.accept(translate(answer)))::close;
            }
        };
    }

    private static Subscription refuse(String reason, Consumer<News> listener) {
        listener.accept(new News.Refused(reason));
        return () -> {};
    }

    private static VaultQuery translate(TemplateQuery.Vault query) {
        return switch (query) {
            case TemplateQuery.Secret secret -> new VaultQuery.Read(secret.path());
            case TemplateQuery.SecretWrite write -> new VaultQuery.Write(write.path(), write.arguments());
            case TemplateQuery.SecretNames names -> new VaultQuery.Keys(names.path());
        };
    }

    private static News translate(TaskSecrets.Answer answer) {
        return switch (answer) {
            case TaskSecrets.Found found -> new News.Fresh(QueryAnswer.of(Json.bytes(found.reply())));
            case TaskSecrets.Missing _ -> new News.Fresh(QueryAnswer.ABSENT);
            case TaskSecrets.Failed failed -> new News.Trouble(failed.reason());
        };
    }
}

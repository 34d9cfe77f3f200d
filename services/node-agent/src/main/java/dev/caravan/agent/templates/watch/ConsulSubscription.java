package dev.caravan.agent.templates.watch;

import dev.caravan.agent.consul.TaskConsulToken;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A Consul subscription asks one query with the task's own token, and moves to another watch when that changes. */
final class ConsulSubscription implements QuerySubscription, TaskConsulToken.Listener {
    /** A query opens its watch under a given token. */
    interface Query {
        QuerySubscription watch(String token, Consumer<WatchUpdate> listener);
    }

    private final TaskConsulToken token;
    private final Query query;
    private final Consumer<WatchUpdate> listener;
    private volatile @Nullable QuerySubscription current;

    private ConsulSubscription(TaskConsulToken token, Query query, Consumer<WatchUpdate> listener) {
        this.token = token;
        this.query = query;
        this.listener = listener;
    }

    static QuerySubscription open(TaskConsulToken token, Query query, Consumer<WatchUpdate> listener) {
        var subscription = new ConsulSubscription(token, query, listener);
        token.add(subscription);
        return subscription;
    }

    @Override
    public void use(String secret) {
        current().ifPresent(QuerySubscription::close);
        current = query.watch(secret, update -> {
            listener.accept(update);
            if (update instanceof WatchUpdate.Unavailable) {
                token.recheck();
            }
        });
    }

    @Override
    public void waiting(String reason) {
        listener.accept(new WatchUpdate.Unavailable(reason));
    }

    @Override
    public void close() {
        token.remove(this);
        current().ifPresent(QuerySubscription::close);
    }

    @Override
    public Object watch() {
        return current().map(QuerySubscription::watch).orElse(this);
    }

    @Override
    public void catchUp(long nanoTime) throws InterruptedException {
        QuerySubscription open = current;
        if (open != null) {
            open.catchUp(nanoTime);
        }
    }

    private Optional<QuerySubscription> current() {
        return Optional.ofNullable(current);
    }
}

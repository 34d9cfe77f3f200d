package dev.caravan.agent.consul;

import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.background.Backoff;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * This class keeps a task's own Consul token for its templates. The first listener causes the login, so a task whose
 * templates never read Consul needs no grant there.
 */
public final class TaskConsulToken {
    /** A listener must not block. */
    public interface Listener {
        /** The token is never empty, so that no request falls back on the Consul agent's default token. */
        void use(String token);

        /** There is no token yet. The reason is fit for a task event. */
        void waiting(String reason);
    }

    /** A template that keeps failing makes the agent ask about its token no oftener than this. */
    private static final Duration PAUSE = Duration.ofSeconds(2);

    private final Set<Listener> listeners = new LinkedHashSet<>();
    private final Semaphore doubts = new Semaphore(0);
    private final BackgroundThread keeper = new BackgroundThread();
    private final NodeLogins node;
    private final ConsulLogin login;
    private final Consumer<String> events;
    private final Consumer<String> onNewToken;
    private @Nullable String token;
    private @Nullable String obstacle;

    TaskConsulToken(NodeLogins node, ConsulLogin login, Consumer<String> events, Consumer<String> onNewToken) {
        this.node = node;
        this.login = login;
        this.events = events;
        this.onNewToken = onNewToken;
    }

    public synchronized void add(Listener listener) {
        if (token == null && obstacle == null) {
            token = login.held().orElse(node.mayHaveAcls() ? null : ConsulLogin.NO_TOKEN);
        }
        listeners.add(listener);
        if (token != null) {
            listener.use(token);
        } else if (obstacle != null) {
            listener.waiting(obstacle);
        } else {
            recheck();
        }
    }

    public synchronized void remove(Listener listener) {
        listeners.remove(listener);
    }

    /** A request has failed, which may mean that the token was deleted or has expired, or that ACLs were turned on. */
    public void recheck() {
        doubts.release();
        keeper.start("consul-token", this::keep);
    }

    void close() {
        keeper.stop();
    }

    private void keep() throws InterruptedException {
        for (; ; Thread.sleep(PAUSE)) {
            doubts.acquire();
            doubts.drainPermits();
            Optional<String> confirmed = confirm();
            if (publish(confirmed.orElse(ConsulLogin.NO_TOKEN))) {
                confirmed.ifPresent(onNewToken);
            }
        }
    }

    /** Templates tell of a Consul that is away by themselves, so only a failed login gets an event here. */
    private Optional<String> confirm() throws InterruptedException {
        var backoff = new Backoff();
        for (String told = ""; ; Thread.sleep(backoff.next())) {
            try {
                return login.confirm();
            } catch (IOException e) {
                String reason = Backoff.reason(e);
                if (e instanceof LoginFailure && !reason.equals(told)) {
                    told = reason;
                    events.accept(reason);
                }
                hold(reason);
            }
        }
    }

    /** Returns whether the token is new. */
    private synchronized boolean publish(String latest) {
        if (latest.equals(token)) {
            return false;
        }
        token = latest;
        listeners.forEach(listener -> listener.use(latest));
        return true;
    }

    private synchronized void hold(String reason) {
        obstacle = reason;
        if (token == null) {
            listeners.forEach(listener -> listener.waiting(reason));
        }
    }
}

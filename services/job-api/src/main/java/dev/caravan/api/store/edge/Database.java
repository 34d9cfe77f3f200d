package dev.caravan.api.store.edge;

import dev.caravan.api.store.Unavailable;
import io.quarkus.vertx.core.runtime.context.VertxContextSafetyToggle;
import io.smallrye.common.vertx.VertxContext;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hibernate.reactive.mutiny.Mutiny;
import org.jboss.logging.Logger;

/** Runs database work on the store's event loop, from any thread, and turns its failures into {@link Unavailable}. */
@Singleton
class Database implements Executor {
    private static final Logger LOG = Logger.getLogger(Database.class);
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Mutiny.SessionFactory factory;
    private final Context loop;
    private final AtomicBoolean failing = new AtomicBoolean();

    Database(Mutiny.SessionFactory factory, Vertx vertx) {
        this.factory = factory;
        this.loop = vertx.getOrCreateContext();
    }

    /** Hibernate Reactive keeps a session in its context, so each piece of work gets a context of its own. */
    @Override
    public void execute(Runnable work) {
        Context own = Objects.requireNonNull(VertxContext.createNewDuplicatedContext(loop));
        VertxContextSafetyToggle.setContextSafe(own, true);
        own.runOnContext(_ -> work.run());
    }

    <T> Uni<T> session(Function<Mutiny.StatelessSession, Uni<T>> work) {
        return guarded(PATIENCE, () -> factory.withStatelessSession(work));
    }

    <T> Uni<T> transaction(Duration patience, Function<Mutiny.StatelessSession, Uni<T>> work) {
        return guarded(patience, () -> factory.withStatelessTransaction(work));
    }

    <T> Uni<T> guarded(Duration patience, Supplier<Uni<? extends T>> work) {
        return Uni.createFrom()
                .<T>deferred(work)
                .runSubscriptionOn(this)
                .ifNoItem()
                .after(patience)
                .fail()
                .invoke(() -> {
                    if (failing.compareAndSet(true, false)) {
                        LOG.info("PostgreSQL answers again");
                    }
                })
                .onFailure(failure -> !(failure instanceof Unavailable))
                .transform(this::unavailable);
    }

    private Unavailable unavailable(Throwable failure) {
        if (failing.compareAndSet(false, true)) {
            LOG.warn("PostgreSQL fails; writes are refused until it answers again", failure);
        }
        return new Unavailable("PostgreSQL is not available");
    }
}

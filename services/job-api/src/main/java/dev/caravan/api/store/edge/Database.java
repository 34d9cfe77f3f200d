package dev.caravan.api.store.edge;

import dev.caravan.api.store.Unavailable;
import io.quarkus.vertx.core.runtime.context.VertxContextSafetyToggle;
import io.smallrye.common.vertx.VertxContext;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.pgclient.PgException;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.hibernate.reactive.mutiny.Mutiny;
import org.jboss.logging.Logger;

/** This class runs database work on the store's event loop, and turns the database's failures into {@link Unavailable}. */
@Singleton
class Database implements Executor {
    /** This wrapper carries an exception of job-api's own code out of database work, so that it is not blamed on that. */
    static final class OwnFailure extends RuntimeException {
        private static final long serialVersionUID = 1;

        OwnFailure(Throwable cause) {
            super(null, cause, false, false);
        }
    }

    /** These SQLSTATE classes blame the statement: bad data, a broken constraint, a limit. */
    private static final Pattern BAD_STATEMENT = Pattern.compile("(22|23|54)...");

    private static final Logger LOG = Logger.getLogger(Database.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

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

    <T> Uni<T> query(Function<Mutiny.StatelessSession, Uni<T>> work) {
        return run(TIMEOUT, () -> factory.withStatelessSession(work));
    }

    <T> Uni<T> transaction(Duration timeout, Function<Mutiny.StatelessSession, Uni<T>> work) {
        return run(timeout, () -> factory.withStatelessTransaction(work));
    }

    <T> Uni<T> run(Duration timeout, Supplier<Uni<? extends T>> work) {
        return Uni.createFrom()
                .<T>deferred(work)
                .runSubscriptionOn(this)
                .ifNoItem()
                .after(timeout)
                .fail()
                .invoke(() -> {
                    if (failing.compareAndSet(true, false)) {
                        LOG.info("PostgreSQL answers again");
                    }
                })
                .onFailure()
                .transform(this::explain);
    }

    /** Runs job-api's own code, such as decoding, within database work. */
    static <T> Uni<T> ownCode(Supplier<T> code) {
        return Uni.createFrom().item(code).onFailure().transform(OwnFailure::new);
    }

    private Throwable explain(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof OwnFailure) {
                return Objects.requireNonNull(cause.getCause());
            }
            String state = switch (cause) {
                case PgException refused -> refused.getSqlState();
                case SQLException refused -> refused.getSQLState();
                default -> null;
            };
            if (state != null && BAD_STATEMENT.matcher(state).matches()) {
                return failure;
            }
        }
        if (failing.compareAndSet(false, true)) {
            LOG.warn("PostgreSQL fails; writes are refused until it answers again", failure);
        }
        return Unavailable.database();
    }
}

package dev.caravan.api.store.edge;

import dev.caravan.api.store.DatabaseFault;
import dev.caravan.api.store.DatabaseHealth;
import dev.caravan.api.store.Unavailable;
import io.quarkus.vertx.core.runtime.context.VertxContextSafetyToggle;
import io.smallrye.common.vertx.VertxContext;
import io.smallrye.mutiny.TimeoutException;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.pgclient.PgException;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hibernate.reactive.mutiny.Mutiny;

/** This class runs database work on the store's event loop, and turns the database's failures into {@link Unavailable}. */
@Singleton
public class Database implements Executor {
    /** This wrapper carries an exception of job-api's own code out of database work, so that it is not blamed on that. */
    static final class OwnFailure extends RuntimeException {
        private static final long serialVersionUID = 1;

        OwnFailure(Throwable cause) {
            super(null, cause, false, false);
        }
    }

    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final Mutiny.SessionFactory factory;
    private final Context loop;
    private final DatabaseConnections connections;
    private final DatabaseHealth health =
            new DatabaseHealth(System::nanoTime, System.getLogger(Database.class.getName()));

    Database(Mutiny.SessionFactory factory, DatabaseConnections connections, Vertx vertx) {
        this.connections = connections;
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

    /** While PostgreSQL is silent this fails at once, so that requests do not queue up behind each other's timeouts. */
    public <T> Uni<T> run(Duration timeout, Supplier<Uni<? extends T>> work) {
        return Uni.createFrom()
                .deferred(() -> health.isSilent()
                        ? Uni.createFrom().failure(Unavailable.database(DatabaseFault.silence()))
                        : this.<T>probe(timeout, work));
    }

    /** This asks even a silent PostgreSQL, and so finds out when it answers again. */
    <T> Uni<T> probe(Duration timeout, Supplier<Uni<? extends T>> work) {
        return Uni.createFrom()
                .<T>deferred(work)
                .runSubscriptionOn(this)
                .ifNoItem()
                .after(timeout)
                .fail()
                .invoke(health::succeeded)
                .onFailure()
                .transform(this::explain);
    }

    /** Runs job-api's own code, such as decoding, within database work. */
    static <T> Uni<T> ownCode(Supplier<T> code) {
        return Uni.createFrom().item(code).onFailure().transform(OwnFailure::new);
    }

    DatabaseHealth health() {
        return health;
    }

    /** Returns what a caller is to be told of a failure: {@link Unavailable}, unless it is job-api's own. */
    Throwable explain(Throwable failure) {
        DatabaseFault fault = DatabaseFault.silence();
        for (Throwable cause = failure;
                cause != null && !(cause instanceof TimeoutException);
                cause = cause.getCause()) {
            if (cause instanceof OwnFailure) {
                return Objects.requireNonNull(cause.getCause());
            }
            // Each wrapper says less than its cause, but only the outermost of a refusal has its code.
            if (fault.sqlState().isEmpty()) {
                fault = faultOf(cause);
            }
        }
        if (fault.isTurnedAway()) {
            connections.turnedAway();
        }
        return fault.blamesStatement() ? failure : health.failed(fault);
    }

    private static DatabaseFault faultOf(Throwable cause) {
        String message =
                Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
        return switch (cause) {
            case PgException refused -> new DatabaseFault(refused.getSqlState(), refused.getErrorMessage());
            // Hibernate wraps a PgException in one of these, and puts the statement in its message.
            case SQLException refused
            when !(refused.getCause() instanceof PgException) ->
                new DatabaseFault(Objects.requireNonNullElse(refused.getSQLState(), ""), message);
            default -> new DatabaseFault("", message);
        };
    }
}

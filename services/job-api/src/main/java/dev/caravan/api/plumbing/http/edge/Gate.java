package dev.caravan.api.plumbing.http.edge;

import dev.caravan.api.config.edge.Settings;
import dev.caravan.api.plumbing.acl.routes.Rule.Trait;
import dev.caravan.api.plumbing.audit.edge.AuditTrail;
import dev.caravan.api.plumbing.http.JobPaths;
import dev.caravan.api.plumbing.http.Load;
import dev.caravan.api.store.Unavailable;
import dev.caravan.ledger.state.Refusal;
import io.netty.channel.Channel;
import io.quarkus.runtime.configuration.MemorySize;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/** What holds for every request, before any route sees it. */
@Singleton
public class Gate {
    /** The order of a handler that follows the gate and comes before every route. */
    public static final int AFTER = -1000;

    /** Ahead of Quarkus's own check of the size, which answers without a word. */
    private static final int FIRST = Integer.MIN_VALUE;

    private final String region;
    private final long maxBody;
    private final Guard guard;
    private final Load load;
    private final AuditTrail audit;

    Gate(
            Settings settings,
            Guard guard,
            AuditTrail audit,
            @ConfigProperty(name = "quarkus.http.limits.max-body-size") MemorySize maxBody) {
        this.region = settings.region();
        this.maxBody = maxBody.asLongValue();
        this.guard = guard;
        this.audit = audit;
        this.load = new Load(settings.http().maxWaiting(), settings.http().maxActive());
    }

    /** Ends a request on a Vert.x route with an error. */
    public static void refuse(RoutingContext routing, int status, @Nullable String message) {
        routing.request().resume();
        if (status == 429 || status == 503) {
            routing.response().putHeader("Retry-After", "1");
        }
        routing.response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain;charset=UTF-8")
                .putHeader("X-Content-Type-Options", "nosniff")
                .end(Objects.requireNonNullElse(message, ""));
    }

    /** Closes the connection at once. An orderly close would wait for the other side to take what is pending. */
    public static void cutOff(RoutingContext routing) {
        var _ = channel(routing).pipeline().firstContext().close();
    }

    static Channel channel(RoutingContext routing) {
        return ((ConnectionBase) routing.request().connection()).channel();
    }

    void install(@Observes Router router) {
        router.route().order(FIRST).handler(this::admit);
    }

    private void admit(RoutingContext routing) {
        HttpServerRequest request = routing.request();
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        String wanted;
        try {
            wanted = Objects.requireNonNullElse(request.getParam("region"), "");
        } catch (IllegalArgumentException e) {
            refuse(routing, 400, "the query string is malformed: " + e.getMessage());
            return;
        }
        if (length != null && Long.parseLong(length) > maxBody) {
            refuse(
                    routing,
                    413,
                    "the request body is too large: %s bytes, and the limit is %d".formatted(length, maxBody));
        } else if (!wanted.isEmpty() && !wanted.equals(region) && !wanted.equals("global")) {
            refuse(routing, 400, "No path to region \"%s\": this cluster is region \"%s\"".formatted(wanted, region));
        } else {
            String query = request.query() == null ? "" : "?" + request.query();
            JobPaths.escaped(Objects.requireNonNullElse(request.path(), ""))
                    .ifPresentOrElse(path -> routing.reroute(path + query), () -> check(routing));
        }
    }

    private void check(RoutingContext routing) {
        guard.check(routing)
                .compose(pass -> {
                    pass.attachTo(routing.request());
                    return makeRoom(routing, pass)
                            ? audit.announce(routing, pass).map(true)
                            : Future.succeededFuture(false);
                })
                .onSuccess(admitted -> {
                    if (admitted) {
                        routing.next();
                    } else {
                        refuse(routing, 429, "job-api has too many requests in progress; try again shortly");
                    }
                })
                .onFailure(failure -> fail(routing, failure));
    }

    /** The other services, and probes of health, are let in however busy it is. An agent bounds its own connections. */
    private boolean makeRoom(RoutingContext routing, Pass pass) {
        if (!pass.isCounted()) {
            return true;
        }
        HttpServerRequest request = routing.request();
        boolean waits = request.method().equals(HttpMethod.GET)
                && (pass.rule().is(Trait.STREAMS) || request.params().contains("index"));
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        long bytes = length != null
                ? Long.parseLong(length)
                : request.headers().contains(HttpHeaders.TRANSFER_ENCODING) ? maxBody / 8 : 0;
        Optional<Runnable> leave = load.enter(waits, bytes);
        leave.ifPresent(it -> routing.addEndHandler(_ -> it.run()));
        // A connection that closed while the caller was being checked will call no handler.
        if (routing.response().closed()) {
            leave.ifPresent(Runnable::run);
        }
        return leave.isPresent();
    }

    private static void fail(RoutingContext routing, Throwable failure) {
        switch (failure instanceof CompletionException ? failure.getCause() : failure) {
            case Refusal refusal -> refuse(routing, Errors.status(refusal), refusal.getMessage());
            case Guard.NotJoined waiting -> refuse(routing, 401, waiting.getMessage());
            case Unavailable away -> refuse(routing, 503, away.getMessage());
            case null, default -> routing.fail(failure);
        }
    }
}

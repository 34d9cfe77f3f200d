package dev.caravan.api.plumbing.admission.edge;

import static dev.caravan.api.plumbing.http.edge.VertxReplies.refuse;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.admission.Authorizer;
import dev.caravan.api.plumbing.admission.RequestLimits;
import dev.caravan.api.plumbing.audit.edge.AuditTrail;
import dev.caravan.api.plumbing.http.Parameters;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.VertxReplies;
import dev.caravan.api.plumbing.limits.Overloaded;
import dev.caravan.api.plumbing.operations.OperationTable;
import dev.caravan.api.plumbing.operations.Unsupported;
import dev.caravan.api.store.Unavailable;
import dev.caravan.ledger.state.Refusal;
import io.quarkus.runtime.configuration.MemorySize;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletionException;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** The admission filter checks every request's size, region, caller and room, and audits it, before any route sees it. */
@Singleton
class AdmissionFilter {
    /** A handler of this order follows the filter and comes before every route. */
    static final int AFTER = -1000;

    /** The filter runs ahead of Quarkus's own check of the size, which answers without a word. */
    private static final int FIRST = Integer.MIN_VALUE;

    /** A write goes on waiting when its client hangs up, so it keeps its room for this long. */
    private static final Duration ABANDONED_WRITE = Duration.ofSeconds(10);

    private final String region;
    private final OperationTable operations;
    private final AccessGuard guard;
    private final RequestLimits limits;
    private final AuditTrail audit;

    AdmissionFilter(
            JobApiConfig settings,
            OperationTable operations,
            AccessGuard guard,
            AuditTrail audit,
            @ConfigProperty(name = "quarkus.http.limits.max-body-size") MemorySize maxBody) {
        this.region = settings.region();
        this.operations = operations;
        this.guard = guard;
        this.audit = audit;
        this.limits = new RequestLimits(
                maxBody.asLongValue(),
                settings.http().maxWaiting(),
                settings.http().maxActive());
    }

    void install(@Observes Router router) {
        router.route().order(FIRST).handler(this::admit);
        router.route("/v1/*").order(AFTER).handler(AdmissionFilter::refuseUnsupported);
    }

    private void admit(RoutingContext routing) {
        HttpServerRequest request = routing.request();
        var query = new Query(request);
        // A client that sends request after request and reads no reply would have them all kept for it.
        if (request.version() != HttpVersion.HTTP_2
                && !VertxReplies.channel(routing).isWritable()) {
            VertxReplies.cutOff(routing);
            return;
        }
        Optional<String> wrongRegion;
        try {
            wrongRegion = Parameters.wrongRegion(query.text("region"), region);
            limits.requireSize(declaredLength(query).orElse(0));
        } catch (IllegalArgumentException e) {
            refuse(routing, 400, "the query string is malformed: " + e.getMessage());
            return;
        } catch (RequestLimits.TooLarge e) {
            fail(routing, e);
            return;
        }
        if (wrongRegion.isPresent()) {
            refuse(routing, 400, wrongRegion.get());
        } else {
            String rest = request.query() == null ? "" : "?" + request.query();
            operations
                    .withJobIdEscaped(Objects.requireNonNullElse(request.path(), ""))
                    .ifPresentOrElse(path -> routing.reroute(path + rest), () -> check(routing, query));
        }
    }

    private void check(RoutingContext routing, Query query) {
        guard.check(routing)
                .compose(permit -> {
                    query.attach(permit);
                    if (RequestLimits.counts(permit.rule())) {
                        makeRoom(routing, query, permit.rule());
                    }
                    return audit.recordBefore(routing, permit);
                })
                .onSuccess(_ -> routing.next())
                .onFailure(failure -> fail(routing, failure));
    }

    private void makeRoom(RoutingContext routing, Query query, AccessRule rule) {
        HttpServerRequest request = routing.request();
        String method = request.method().name();
        RequestLimits.Room room =
                limits.enter(query.callerKey(), rule, method, request.params().contains("index"));
        routing.addEndHandler(ended -> {
            if (ended.failed() && !method.equals("GET")) {
                routing.vertx().setTimer(ABANDONED_WRITE.toMillis(), _ -> room.leave());
            } else {
                room.leave();
            }
        });
        // A connection that closed while the caller was being checked will call no handler.
        if (routing.response().closed()) {
            room.leave();
        }
        boolean mayHaveBody = request.version() == HttpVersion.HTTP_2
                ? method.equals("PUT") || method.equals("POST")
                : !query.header("Transfer-Encoding").isEmpty();
        // A body of unknown length may be of the largest.
        room.grow(declaredLength(query).orElse(mayHaveBody ? limits.maxBody() : 0));
    }

    private static OptionalLong declaredLength(Query query) {
        String length = query.header("Content-Length");
        return length.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(length));
    }

    /** This must come before a wider route, such as a job's, takes the path for its own. Nomad's CLI prints the text. */
    private static void refuseUnsupported(RoutingContext routing) {
        Unsupported.reason(routing.request().method().name(), routing.normalizedPath())
                .ifPresentOrElse(reason -> refuse(routing, 501, reason), routing::next);
    }

    private static void fail(RoutingContext routing, Throwable failure) {
        switch (failure instanceof CompletionException ? failure.getCause() : failure) {
            case Refusal refusal -> refuse(routing, refusal);
            case Authorizer.NotJoined waiting -> refuse(routing, 401, waiting.getMessage());
            case RequestLimits.TooLarge large -> refuse(routing, 413, large.getMessage());
            case Overloaded busy -> refuse(routing, 429, busy.getMessage());
            case Unavailable away -> refuse(routing, 503, away.getMessage());
            case null, default -> routing.fail(failure);
        }
    }
}

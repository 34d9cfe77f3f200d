package dev.caravan.api.plumbing.admission.edge;

import static dev.caravan.api.plumbing.http.edge.VertxReplies.refuse;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.admission.Authorizer;
import dev.caravan.api.plumbing.admission.RequestLimits;
import dev.caravan.api.plumbing.audit.edge.AuditTrail;
import dev.caravan.api.plumbing.http.Parameters;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.operations.OperationTable;
import dev.caravan.api.plumbing.operations.Unsupported;
import dev.caravan.api.store.Unavailable;
import dev.caravan.ledger.state.Refusal;
import io.quarkus.runtime.configuration.MemorySize;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** The admission filter checks every request's size, region, caller and room, and audits it, before any route sees it. */
@Singleton
class AdmissionFilter {
    /** A handler of this order follows the filter and comes before every route. */
    static final int AFTER = -1000;

    /** The filter runs ahead of Quarkus's own check of the size, which answers without a word. */
    private static final int FIRST = Integer.MIN_VALUE;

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
        Optional<String> wrongRegion;
        try {
            wrongRegion = Parameters.wrongRegion(query.text("region"), region);
        } catch (IllegalArgumentException e) {
            refuse(routing, 400, "the query string is malformed: " + e.getMessage());
            return;
        }
        Optional<String> oversize = limits.oversize(query::header);
        if (oversize.isPresent()) {
            refuse(routing, 413, oversize.get());
        } else if (wrongRegion.isPresent()) {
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
                    return !RequestLimits.counts(permit.rule()) || makeRoom(routing, query, permit.rule())
                            ? audit.recordBefore(routing, permit).map(true)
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

    private boolean makeRoom(RoutingContext routing, Query query, AccessRule rule) {
        HttpServerRequest request = routing.request();
        Optional<Runnable> leave =
                limits.enter(rule, request.method().name(), request.params().contains("index"), query::header);
        leave.ifPresent(it -> routing.addEndHandler(_ -> it.run()));
        // A connection that closed while the caller was being checked will call no handler.
        if (routing.response().closed()) {
            leave.ifPresent(Runnable::run);
        }
        return leave.isPresent();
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
            case Unavailable away -> refuse(routing, 503, away.getMessage());
            case null, default -> routing.fail(failure);
        }
    }
}

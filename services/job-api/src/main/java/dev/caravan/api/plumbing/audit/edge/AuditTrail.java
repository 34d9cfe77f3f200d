package dev.caravan.api.plumbing.audit.edge;

import dev.caravan.api.config.edge.Settings;
import dev.caravan.api.plumbing.acl.routes.Rule;
import dev.caravan.api.plumbing.acl.routes.Rule.Trait;
import dev.caravan.api.plumbing.audit.AuditEntry;
import dev.caravan.api.plumbing.http.edge.Pass;
import dev.caravan.api.plumbing.http.edge.Query;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;

/** Notes each request for a change before it goes on, so that no change is ever without its entry. */
@Singleton
public class AuditTrail {
    private static final String NOTED = "caravan.audited";

    private final AuditWriter writer;
    private final boolean enabled;

    AuditTrail(AuditWriter writer, Settings settings) {
        this.writer = writer;
        this.enabled = settings.audit().enabled();
    }

    /** Completes once the request may go on. Its outcome is added when it is answered. */
    public Future<?> announce(RoutingContext routing, Pass pass) {
        if (!isWanted(routing, pass.rule()) || routing.get(NOTED, false)) {
            return Future.succeededFuture();
        }
        routing.put(NOTED, true);
        AuditEntry entry = entry(routing, pass);
        HttpServerResponse response = routing.response();
        // Anyone can send these, and should not be able to fill the table by failing.
        boolean open = pass.rule().is(Trait.OPEN);
        routing.addHeadersEndHandler(_ -> {
            if (!open || response.getStatusCode() < 400) {
                String index = Objects.requireNonNullElse(response.headers().get("X-Nomad-Index"), "");
                writer.later(ended(
                        entry, pass, response.getStatusCode(), index.matches("\\d{1,18}") ? Long.parseLong(index) : 0));
            }
        });
        if (open) {
            return Future.succeededFuture();
        }
        routing.addEndHandler(_ -> {
            if (!response.headWritten()) {
                writer.later(ended(entry, pass, 0, 0));
            }
        });
        // What an agent does is followed by no commit that would make the entry durable.
        var written = writer.now(entry, pass.rule().is(Trait.FORWARDED));
        return Future.fromCompletionStage(written, routing.vertx().getOrCreateContext());
    }

    /** Only of those who showed a valid token. */
    public void refused(RoutingContext routing, Pass pass) {
        if (isWanted(routing, pass.rule()) && pass.caller().isKnown()) {
            writer.later(ended(entry(routing, pass), pass, 403, 0));
        }
    }

    private boolean isWanted(RoutingContext routing, Rule rule) {
        HttpMethod method = routing.request().method();
        boolean writes =
                method.equals(HttpMethod.PUT) || method.equals(HttpMethod.POST) || method.equals(HttpMethod.DELETE);
        return enabled && (writes || rule.is(Trait.ACTS)) && !rule.is(Trait.ONLY_ASKS) && !rule.is(Trait.INTERNAL);
    }

    private static AuditEntry entry(RoutingContext routing, Pass pass) {
        HttpServerRequest request = routing.request();
        return new AuditEntry(
                UUID.randomUUID().toString(),
                Instant.now(),
                AuditEntry.Actor.of(pass.caller(), request.remoteAddress().host()),
                request.method().name(),
                AuditEntry.withParameters(routing.normalizedPath(), new Query(request)::text),
                pass.target().namespace(),
                pass.target().name(),
                0,
                0);
    }

    private static AuditEntry ended(AuditEntry entry, Pass pass, int status, long index) {
        return entry.ended(pass.target().namespace(), pass.target().name(), status, index);
    }
}

package dev.caravan.api.plumbing.audit.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.acl.rules.AccessRule.Trait;
import dev.caravan.api.plumbing.admission.Permit;
import dev.caravan.api.plumbing.audit.AuditEntry;
import dev.caravan.api.plumbing.http.edge.Query;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;

/** The audit trail records each request for a change before it goes on, so that no change is without its entry. */
@Singleton
public class AuditTrail {
    private static final String NOTED = "caravan.audited";

    private final AuditWriter writer;
    private final boolean enabled;

    AuditTrail(AuditWriter writer, JobApiConfig settings) {
        this.writer = writer;
        this.enabled = settings.audit().enabled();
    }

    /** Completes once the request may go on. Its outcome is added when it is answered. */
    public Future<?> recordBefore(RoutingContext routing, Permit permit) {
        if (!isWanted(routing, permit.rule()) || routing.get(NOTED, false)) {
            return Future.succeededFuture();
        }
        routing.put(NOTED, true);
        AuditEntry entry = entry(routing, permit);
        HttpServerResponse response = routing.response();
        // Anyone can send these, and should not be able to fill the table by failing.
        boolean open = permit.rule().is(Trait.OPEN);
        routing.addHeadersEndHandler(_ -> {
            if (!open || response.getStatusCode() < 400) {
                String index = Objects.requireNonNullElse(response.headers().get("X-Nomad-Index"), "");
                writer.later(ended(
                        entry,
                        permit,
                        response.getStatusCode(),
                        index.matches("\\d{1,18}") ? Long.parseLong(index) : 0));
            }
        });
        if (open) {
            return Future.succeededFuture();
        }
        routing.addEndHandler(_ -> {
            if (!response.headWritten()) {
                writer.later(ended(entry, permit, 0, 0));
            }
        });
        // What an agent does is followed by no commit that would make the entry durable.
        var written = writer.now(entry, permit.rule().is(Trait.FORWARDED));
        return Future.fromCompletionStage(written, routing.vertx().getOrCreateContext());
    }

    /** Records a refusal, but only of a caller who showed a valid token. */
    public void refused(RoutingContext routing, Permit permit) {
        if (isWanted(routing, permit.rule()) && permit.caller().isKnown()) {
            writer.later(ended(entry(routing, permit), permit, 403, 0));
        }
    }

    private boolean isWanted(RoutingContext routing, AccessRule rule) {
        return enabled && rule.isAudited(routing.request().method().name());
    }

    private static AuditEntry entry(RoutingContext routing, Permit permit) {
        HttpServerRequest request = routing.request();
        return new AuditEntry(
                UUID.randomUUID().toString(),
                Instant.now(),
                AuditEntry.Actor.of(permit.caller(), request.remoteAddress().host()),
                request.method().name(),
                AuditEntry.withParameters(routing.normalizedPath(), new Query(request)::text),
                permit.target().namespace(),
                permit.target().name(),
                0,
                0);
    }

    private static AuditEntry ended(AuditEntry entry, Permit permit, int status, long index) {
        return entry.ended(permit.target().namespace(), permit.target().name(), status, index);
    }
}

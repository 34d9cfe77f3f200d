package dev.caravan.api.plumbing.http.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.admission.RequestLimits;
import dev.caravan.api.plumbing.http.ReplyBody;
import dev.caravan.api.plumbing.limits.Overloaded;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.Provider;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Optional;
import org.jboss.resteasy.reactive.server.core.ResteasyReactiveRequestContext;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveResourceInfo;
import org.jboss.resteasy.reactive.server.spi.ServerMessageBodyWriter;
import org.jboss.resteasy.reactive.server.spi.ServerRequestContext;

/** This writer sends a large reply as fast as its reader takes it, within the budget of the {@link ReadLimits}. */
@Provider
public class LargeReplyWriter implements ServerMessageBodyWriter<ReplyBody> {
    private final ReadLimits limits;
    private final Duration timeout;

    LargeReplyWriter(ReadLimits limits, JobApiConfig settings) {
        this.limits = limits;
        this.timeout = settings.http().slowReaderTimeout();
    }

    @Override
    public void writeResponse(ReplyBody given, Type type, ServerRequestContext context) {
        var rest = (ResteasyReactiveRequestContext) context;
        RoutingContext routing = rest.serverRequest().unwrap(RoutingContext.class);
        var query = new Query(routing.request());
        ReplyBody body = query.acceptsGzip() ? given.gzipped() : given;
        AccessRule rule = query.permit().rule();
        // The other services are never kept waiting, and a change that was made must not be answered as refused.
        boolean isOwed = !RequestLimits.counts(rule)
                || rule.isAudited(routing.request().method().name());
        Optional<Runnable> room = limits.hold(query, body, body.size());
        if (room.isEmpty() && !isOwed) {
            // The listener would put the resource's status and headers back.
            rest.serverResponse().setPreCommitListener(_ -> {});
            VertxReplies.refuse(routing, 429, new Overloaded("unread replies").getMessage());
            return;
        }
        HttpServerResponse response = routing.response().putHeader("Content-Length", Long.toString(body.size()));
        if (!query.header("Accept-Encoding").isEmpty()) {
            // Without this header, the server would keep a compressor for each reader.
            response.putHeader("Content-Encoding", body.isGzipped() ? "gzip" : "identity");
        }
        rest.suspend();
        new PacedWriter(routing, timeout).write(body.pieces()).onComplete(sent -> {
            room.ifPresent(Runnable::run);
            if (sent.succeeded()) {
                response.end();
            }
            rest.resume();
        });
    }

    @Override
    public boolean isWriteable(Class<?> type, Type generic, ResteasyReactiveResourceInfo target, MediaType media) {
        return true;
    }

    @Override
    public boolean isWriteable(Class<?> type, Type generic, Annotation[] annotations, MediaType media) {
        return true;
    }

    /** Quarkus calls this only where there are writer interceptors, and job-api has none. */
    @Override
    public void writeTo(
            ReplyBody body,
            Class<?> type,
            Type generic,
            Annotation[] annotations,
            MediaType media,
            MultivaluedMap<String, Object> headers,
            OutputStream out) {
        throw new UnsupportedOperationException("a large reply must be paced");
    }
}

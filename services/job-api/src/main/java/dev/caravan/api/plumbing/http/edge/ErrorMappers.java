package dev.caravan.api.plumbing.http.edge;

import dev.caravan.api.plumbing.limits.Overloaded;
import dev.caravan.api.store.Unavailable;
import dev.caravan.jobspec.InvalidJob;
import dev.caravan.ledger.state.Refusal;
import jakarta.ws.rs.NotAllowedException;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** These mappers give each failure its HTTP status. */
class ErrorMappers {
    @ServerExceptionMapper
    Response refused(Refusal refusal) {
        return Replies.error(status(refusal), refusal.getMessage()).build();
    }

    static int status(Refusal refusal) {
        return switch (refusal.reason()) {
            case INVALID -> 400;
            case FORBIDDEN -> 403;
            case NOT_FOUND -> 404;
            case CONFLICT -> 409;
            case REVOKED -> 410;
            // Nomad answers a failed check-and-set so, and its clients expect it.
            case MOVED -> 500;
        };
    }

    @ServerExceptionMapper
    Response invalid(InvalidJob job) {
        return Replies.error(400, job.getMessage()).build();
    }

    @ServerExceptionMapper
    Response unavailable(Unavailable cause) {
        return Replies.error(503, cause.getMessage()).header("Retry-After", 1).build();
    }

    @ServerExceptionMapper
    Response overloaded(Overloaded cause) {
        return Replies.error(429, cause.getMessage()).header("Retry-After", 1).build();
    }

    @ServerExceptionMapper
    Response noRoute(NotFoundException unused, UriInfo uri) {
        return Replies.error(404, "Caravan does not serve " + uri.getPath()).build();
    }

    @ServerExceptionMapper
    Response wrongMethod(NotAllowedException unused, UriInfo uri) {
        return Replies.error(405, "Caravan does not serve " + uri.getPath() + " with this method")
                .build();
    }
}

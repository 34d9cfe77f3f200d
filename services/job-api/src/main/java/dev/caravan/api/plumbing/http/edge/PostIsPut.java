package dev.caravan.api.plumbing.http.edge;

import jakarta.ws.rs.container.ContainerRequestContext;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** This filter turns POST into PUT, since Nomad takes either method for every write. */
class PostIsPut {
    @ServerRequestFilter(preMatching = true)
    void rewrite(ContainerRequestContext request) {
        if (request.getMethod().equals("POST")) {
            request.setMethod("PUT");
        }
    }
}

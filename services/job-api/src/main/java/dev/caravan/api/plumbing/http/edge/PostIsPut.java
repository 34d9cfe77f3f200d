package dev.caravan.api.plumbing.http.edge;

import jakarta.ws.rs.container.ContainerRequestContext;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** Nomad takes either method for every write, so the resources declare only one. */
class PostIsPut {
    @ServerRequestFilter(preMatching = true)
    void rewrite(ContainerRequestContext request) {
        if (request.getMethod().equals("POST")) {
            request.setMethod("PUT");
        }
    }
}

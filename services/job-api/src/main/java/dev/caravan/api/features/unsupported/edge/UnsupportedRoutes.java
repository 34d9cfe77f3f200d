package dev.caravan.api.features.unsupported.edge;

import dev.caravan.api.features.unsupported.Unsupported;
import dev.caravan.api.plumbing.http.edge.Gate;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Answers 501 to what is {@link Unsupported}. Nomad's CLI prints the text. */
@Singleton
class UnsupportedRoutes {
    /** Before a wider route, such as a job's or the proxy to the agents, takes the path for one of its own. */
    void install(@Observes Router router) {
        router.route("/v1/*").order(Gate.AFTER).handler(UnsupportedRoutes::answer);
    }

    private static void answer(RoutingContext routing) {
        Unsupported.reason(routing.request().method().name(), routing.normalizedPath())
                .ifPresentOrElse(reason -> Gate.refuse(routing, 501, reason), routing::next);
    }
}

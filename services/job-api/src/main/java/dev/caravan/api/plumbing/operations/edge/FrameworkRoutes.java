package dev.caravan.api.plumbing.operations.edge;

import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.operations.Requires;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;

/** This class gives access rules to the paths that Quarkus answers, and to the public ones that get its 404. */
@Singleton
class FrameworkRoutes implements VertxRoute.Handlers {
    @VertxRoute({"GET /q/health", "GET /q/health/{check: .+}"})
    @Requires(Permission.HEALTH_PROBE)
    void health(RoutingContext routing) {
        routing.next();
    }

    @VertxRoute("GET /q/metrics")
    @Requires(Permission.READ_AGENT)
    void metrics(RoutingContext routing) {
        routing.next();
    }

    @VertxRoute({"GET /favicon.ico", "GET /.well-known/{name}"})
    @Requires(Permission.PUBLIC_PAGE)
    void askedByBrowsers(RoutingContext routing) {
        routing.next();
    }
}

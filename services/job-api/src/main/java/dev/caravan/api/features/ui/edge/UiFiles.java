package dev.caravan.api.features.ui.edge;

import dev.caravan.api.features.ui.Assets;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.VertxReplies;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.edge.VertxRoute;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;

/**
 * These routes serve the UI. Every path below {@code /ui} but a file's gives the one page, which then reads its own
 * address.
 */
@Singleton
class UiFiles implements VertxRoute.Handlers {
    private static final String ASSETS = "/ui/assets/";

    /** With no trusted type allowed, the browser refuses every way of turning a string into markup or code. */
    private static final String POLICY = String.join(
            "; ",
            "default-src 'none'",
            "script-src 'self'",
            "style-src 'self'",
            "img-src 'self'",
            "connect-src 'self'",
            "base-uri 'none'",
            "form-action 'none'",
            "frame-ancestors 'none'",
            "require-trusted-types-for 'script'",
            "trusted-types 'none'");

    private final Assets assets = new Assets();

    @VertxRoute({"GET /ui", "GET /ui/*"})
    @Requires(Permission.PUBLIC_PAGE)
    void serve(RoutingContext routing) {
        String path = routing.normalizedPath();
        boolean isAsset = (path + "/").startsWith(ASSETS);
        send(routing, isAsset ? path.substring(Math.min(path.length(), ASSETS.length())) : "index.html");
    }

    /** The query may hold the one-time token of {@code nomad ui -authenticate}. */
    @VertxRoute("GET /")
    @Requires(Permission.PUBLIC_PAGE)
    void redirect(RoutingContext routing) {
        String query = routing.request().query();
        routing.response()
                .setStatusCode(307)
                .putHeader(HttpHeaders.LOCATION, query == null ? "/ui/" : "/ui/?" + query)
                .end();
    }

    private void send(RoutingContext routing, String name) {
        assets.find(name)
                .ifPresentOrElse(
                        asset -> send(routing, asset),
                        () -> VertxReplies.refuse(routing, 404, "the UI has no such file"));
    }

    private static void send(RoutingContext routing, Assets.Asset asset) {
        HttpServerResponse response = routing.response()
                .putHeader("Content-Security-Policy", POLICY)
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Referrer-Policy", "no-referrer")
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache")
                .putHeader(HttpHeaders.ETAG, asset.tag());
        if (asset.tag().equals(routing.request().getHeader(HttpHeaders.IF_NONE_MATCH))) {
            response.setStatusCode(304).end();
        } else {
            response.putHeader(HttpHeaders.CONTENT_TYPE, asset.type()).end(asset.text());
        }
    }
}

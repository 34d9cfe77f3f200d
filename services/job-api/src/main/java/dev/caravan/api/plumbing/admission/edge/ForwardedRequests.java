package dev.caravan.api.plumbing.admission.edge;

import dev.caravan.api.plumbing.http.edge.VertxReplies;
import dev.caravan.ledger.state.Refusal;
import io.netty.channel.Channel;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;

/** This class protects the requests that an agent answers. */
final class ForwardedRequests {
    private static final Duration RECHECK = Duration.ofSeconds(2);
    private static final int UPGRADED = 101;

    private ForwardedRequests() {}

    /** A task's files come from the API's origin, where a page among them could take the tokens that the UI keeps. */
    static void confine(RoutingContext routing) {
        routing.addHeadersEndHandler(_ -> routing.response()
                .putHeader("Content-Security-Policy", "sandbox")
                .putHeader("X-Content-Type-Options", "nosniff"));
    }

    /** @param recheck throws a {@link Refusal} once the caller may no longer follow the log, or use the shell */
    static void endWhenRevoked(RoutingContext routing, Runnable recheck) {
        HttpServerResponse response = routing.response();
        // After an upgrade to a WebSocket, only the channel knows whether the connection is still there.
        Channel channel = VertxReplies.channel(routing);
        routing.vertx().setPeriodic(RECHECK.toMillis(), timer -> {
            boolean open = response.getStatusCode() == UPGRADED || !(response.ended() || response.closed());
            try {
                if (open && channel.isActive()) {
                    recheck.run();
                    return;
                }
            } catch (Refusal revoked) {
                VertxReplies.cutOff(routing);
            }
            routing.vertx().cancelTimer(timer);
        });
    }
}

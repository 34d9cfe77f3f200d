package dev.caravan.api.plumbing.http.edge;

import dev.caravan.ledger.state.Refusal;
import io.netty.channel.Channel;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** This class ends requests that Quarkus REST does not answer. */
public final class VertxReplies {
    private VertxReplies() {}

    public static void refuse(RoutingContext routing, Refusal refusal) {
        refuse(routing, ErrorMappers.status(refusal), refusal.getMessage());
    }

    public static void refuse(RoutingContext routing, int status, @Nullable String message) {
        routing.request().resume();
        if (status == 429 || status == 503) {
            routing.response().putHeader("Retry-After", "1");
        }
        routing.response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain;charset=UTF-8")
                .putHeader("X-Content-Type-Options", "nosniff")
                .end(Objects.requireNonNullElse(message, ""));
    }

    /** Closes the connection at once. An orderly close would wait for the other side to take what is pending. */
    public static void cutOff(RoutingContext routing) {
        var _ = channel(routing).pipeline().firstContext().close();
    }

    public static Channel channel(RoutingContext routing) {
        return ((ConnectionBase) routing.request().connection()).channel();
    }
}

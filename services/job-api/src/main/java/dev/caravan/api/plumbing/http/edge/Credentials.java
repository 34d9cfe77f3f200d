package dev.caravan.api.plumbing.http.edge;

import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.util.Arrays;
import java.util.List;

/** Takes the secret out of a request, so that it is never forwarded to a node. */
final class Credentials {
    private static final String KEPT = "caravan.secret";
    private static final String TOKEN = "X-Nomad-Token";
    private static final String BEARER = "Bearer ";

    /** A browser can set no other header on a WebSocket, so it offers {@code caravan, token.SECRET} in this one. */
    private static final String PROTOCOLS = "Sec-WebSocket-Protocol";

    private Credentials() {}

    /** Empty if there is none. A request that is rerouted gives the same one again. */
    static String take(RoutingContext routing) {
        MultiMap headers = routing.request().headers();
        String secret = routing.get(KEPT, "");
        String authorization = headers.get(HttpHeaders.AUTHORIZATION);
        if (authorization != null && authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            secret = authorization.substring(BEARER.length()).strip();
        }
        String offered = headers.get(PROTOCOLS);
        if (offered != null) {
            List<String> protocols =
                    Arrays.stream(offered.split(",", -1)).map(String::strip).toList();
            secret = protocols.stream()
                    .filter(it -> it.startsWith("token."))
                    .map(it -> it.substring("token.".length()))
                    .findFirst()
                    .orElse(secret);
            if (protocols.contains("caravan")) {
                routing.response().putHeader(PROTOCOLS, "caravan");
            }
        }
        String token = headers.get(TOKEN);
        if (token != null && !token.isBlank()) {
            secret = token.strip();
        }
        if (!secret.isEmpty()) {
            routing.put(KEPT, secret);
        }
        headers.remove(TOKEN).remove(HttpHeaders.AUTHORIZATION).remove(PROTOCOLS);
        return secret;
    }
}

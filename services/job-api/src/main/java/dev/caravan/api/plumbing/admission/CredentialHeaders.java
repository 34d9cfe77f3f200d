package dev.caravan.api.plumbing.admission;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** This class finds the caller's secret in a request's headers. The functions give empty text for one that is absent. */
public final class CredentialHeaders {
    /** A browser can set no other header on a WebSocket, so it offers {@code caravan, token.SECRET} in this one. */
    public static final String PROTOCOLS = "Sec-WebSocket-Protocol";

    public static final String OWN_PROTOCOL = "caravan";

    private static final String TOKEN = "X-Nomad-Token";
    private static final String AUTHORIZATION = "Authorization";
    private static final String BEARER = "Bearer ";
    private static final String IN_PROTOCOL = "token.";

    public static final List<String> ALL = List.of(TOKEN, PROTOCOLS, AUTHORIZATION);

    private CredentialHeaders() {}

    public static Optional<String> secret(UnaryOperator<String> header) {
        return Optional.of(header.apply(TOKEN).strip())
                .filter(it -> !it.isEmpty())
                .or(() -> protocols(header)
                        .filter(it -> it.startsWith(IN_PROTOCOL))
                        .map(it -> it.substring(IN_PROTOCOL.length()))
                        .findFirst())
                .or(() -> Optional.of(header.apply(AUTHORIZATION))
                        .filter(it -> it.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                        .map(it -> it.substring(BEARER.length()).strip()));
    }

    public static boolean offersOwnProtocol(UnaryOperator<String> header) {
        return protocols(header).anyMatch(OWN_PROTOCOL::equals);
    }

    private static Stream<String> protocols(UnaryOperator<String> header) {
        return Stream.of(header.apply(PROTOCOLS).split(",", -1)).map(String::strip);
    }
}

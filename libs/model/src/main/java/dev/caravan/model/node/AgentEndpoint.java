package dev.caravan.model.node;

import java.net.URI;

/**
 * An agent endpoint is where job-api forwards {@code /v1/client/...} requests, with path and query unchanged.
 *
 * @param token sent along in {@link #TOKEN_HEADER}, so that the agent answers job-api alone
 */
public record AgentEndpoint(URI url, String token) {
    public static final String TOKEN_HEADER = "X-Caravan-Agent-Token";

    @Override
    public String toString() {
        return url.toString();
    }
}

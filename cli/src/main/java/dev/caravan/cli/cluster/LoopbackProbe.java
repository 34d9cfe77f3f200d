package dev.caravan.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Optional;

/** A loopback probe asks a local server, which may not be up yet, for JSON. */
public final class LoopbackProbe {
    private static final int TIMEOUT_MILLIS = 10_000;

    private LoopbackProbe() {}

    /** Empty unless the answer is a 200. */
    public static Optional<JsonNode> get(int port, String path) {
        try {
            var request = (HttpURLConnection)
                    URI.create("http://127.0.0.1:" + port + path).toURL().openConnection(Proxy.NO_PROXY);
            request.setConnectTimeout(TIMEOUT_MILLIS);
            request.setReadTimeout(TIMEOUT_MILLIS);
            try (InputStream body = request.getInputStream()) {
                return Optional.of(Json.MAPPER.readTree(body));
            }
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}

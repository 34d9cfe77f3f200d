package dev.caravan.agent.mesh.envoy;

import java.util.LinkedHashMap;
import java.util.Map;

/** This class writes Envoy's extensions under the names that each version of its API gives them. */
record EnvoyExtensions(boolean v3) {
    static Map<String, Object> any(String type, Map<String, Object> fields) {
        var message = new LinkedHashMap<String, Object>(Map.of("@type", "type.googleapis.com/" + type));
        message.putAll(fields);
        return message;
    }

    Map<String, Object> upstreamTls(Map<String, Object> fields) {
        return extension(
                "envoy.transport_sockets.tls",
                v3
                        ? "envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext"
                        : "envoy.api.v2.auth.UpstreamTlsContext",
                fields);
    }

    Map<String, Object> httpConnectionManager(Map<String, Object> fields) {
        return v3
                ? extension(
                        "envoy.filters.network.http_connection_manager",
                        "envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager",
                        fields)
                : extension(
                        "envoy.http_connection_manager",
                        "envoy.config.filter.network.http_connection_manager.v2.HttpConnectionManager",
                        fields);
    }

    Map<String, Object> router() {
        return v3
                ? extension("envoy.filters.http.router", "envoy.extensions.filters.http.router.v3.Router", Map.of())
                : Map.of("name", "envoy.router");
    }

    Map<String, Object> statsSink(boolean dog, EnvoyAddress address) {
        return extension(
                (v3 ? "envoy.stat_sinks." : "envoy.") + (dog ? "dog_statsd" : "statsd"),
                "envoy.config.metrics." + (v3 ? "v3." : "v2.") + (dog ? "DogStatsdSink" : "StatsdSink"),
                Map.of("address", address.json()));
    }

    private static Map<String, Object> extension(String name, String type, Map<String, Object> fields) {
        return Map.of("name", name, "typed_config", any(type, fields));
    }
}

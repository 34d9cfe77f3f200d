package dev.caravan.agent.mesh.envoy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The Envoy bootstrap is what Envoy must know before Consul can tell it the rest.
 *
 * @param v3 whether Consul speaks version 3 of xDS, and not version 2
 * @param proxyId the id of the proxy's registration, by which Consul knows whose configuration to send
 * @param token empty without ACLs
 * @param caCertificate empty unless Consul's gRPC port speaks TLS
 * @param tags for every metric
 * @param config the registration's, whose {@code envoy_} keys shape the bootstrap
 */
public record EnvoyBootstrap(
        boolean v3,
        String proxyId,
        String service,
        String datacenter,
        EnvoyAddress consul,
        EnvoyAddress admin,
        String token,
        String caCertificate,
        Map<String, String> tags,
        JsonNode config) {
    /** A key of the proxy's {@code config} cannot be used. The message names it, and quotes none of it. */
    public static final class BadSetting extends Exception {
        private static final long serialVersionUID = 1;

        BadSetting(String key, String problem) {
            super("config." + key + " " + problem);
        }
    }

    private static final String CONSUL = "local_agent";

    /** @param variables the task's, which a metrics address may name */
    public Map<String, Object> document(Map<String, String> variables) throws BadSetting {
        var settings = new EnvoySettings(config, variables);
        if (settings.has("envoy_bootstrap_json_tpl")) {
            throw new BadSetting("envoy_bootstrap_json_tpl", "is not supported");
        }
        var types = new EnvoyExtensions(v3);
        var telemetry = new EnvoyTelemetry(types, settings);
        var clusters = new ArrayList<Object>(List.of(consulCluster(types)));
        var listeners = new ArrayList<Object>(telemetry.listeners());
        if (!listeners.isEmpty()) {
            clusters.add(cluster(EnvoyTelemetry.ADMIN, admin, "5s"));
        }
        clusters.addAll(settings.fragments("envoy_extra_static_clusters_json"));
        listeners.addAll(settings.fragments("envoy_extra_static_listeners_json"));
        var document = new LinkedHashMap<String, Object>();
        document.put(
                "admin",
                v3 ? Map.of("address", admin.json()) : Map.of("address", admin.json(), "access_log_path", "/dev/null"));
        document.put("node", Map.of("cluster", service, "id", proxyId, "metadata", metadata()));
        document.put("static_resources", Map.of("clusters", clusters, "listeners", listeners));
        document.put("dynamic_resources", dynamicResources());
        document.put("layered_runtime", Map.of("layers", List.of(Map.of("name", "base", "static_layer", runtime()))));
        telemetry.addTo(document, fixedTags());
        return document;
    }

    private Map<String, String> fixedTags() {
        var fixed = new HashMap<>(tags);
        fixed.put("local_cluster", service);
        fixed.put("consul.source.service", service);
        fixed.put("consul.source.datacenter", datacenter);
        metadata().forEach((name, value) -> fixed.put("consul.source." + name, value));
        fixed.values().removeIf(String::isEmpty);
        return fixed;
    }

    private Map<String, String> metadata() {
        return v3 ? Map.of("namespace", "default", "partition", "default") : Map.of("namespace", "default");
    }

    /** Lifts the limits and deprecations that Consul's own configuration would otherwise run into. */
    private Map<String, Object> runtime() {
        return v3
                ? Map.of("re2.max_program_size.error_level", 1_048_576)
                : Map.of("envoy.deprecated_features:envoy.api.v2.Cluster.tls_context", true);
    }

    private Map<String, Object> dynamicResources() {
        // With a time limit, Envoy would give up waiting, and call itself ready without a configuration.
        Map<String, Object> source = v3
                ? Map.of("ads", Map.of(), "resource_api_version", "V3", "initial_fetch_timeout", "0s")
                : Map.of("ads", Map.of());
        var grpc = Map.of(
                "envoy_grpc", Map.of("cluster_name", CONSUL),
                "initial_metadata", List.of(Map.of("key", "x-consul-token", "value", token)));
        var ads = new LinkedHashMap<String, Object>(Map.of("grpc_services", List.of(grpc)));
        ads.put("api_type", v3 ? "DELTA_GRPC" : "GRPC");
        if (v3) {
            ads.put("transport_api_version", "V3");
        }
        return Map.of("lds_config", source, "cds_config", source, "ads_config", ads);
    }

    private Map<String, Object> consulCluster(EnvoyExtensions types) {
        Map<String, Object> cluster = cluster(CONSUL, consul, "1s");
        if (v3) {
            String options = "envoy.extensions.upstreams.http.v3.HttpProtocolOptions";
            var http2 = Map.<String, Object>of("explicit_http_config", Map.of("http2_protocol_options", Map.of()));
            cluster.put("typed_extension_protocol_options", Map.of(options, EnvoyExtensions.any(options, http2)));
        } else {
            cluster.put("http2_protocol_options", Map.of());
        }
        if (!caCertificate.isEmpty()) {
            var trust = Map.of("validation_context", Map.of("trusted_ca", Map.of("inline_string", caCertificate)));
            cluster.put("transport_socket", types.upstreamTls(Map.of("common_tls_context", trust)));
        }
        return cluster;
    }

    private static Map<String, Object> cluster(String name, EnvoyAddress address, String connectTimeout) {
        var endpoints = List.of(Map.of("lb_endpoints", List.of(Map.of("endpoint", Map.of("address", address.json())))));
        var cluster = new LinkedHashMap<String, Object>();
        cluster.put("name", name);
        cluster.put("type", "STATIC");
        cluster.put("connect_timeout", connectTimeout);
        cluster.put("load_assignment", Map.of("cluster_name", name, "endpoints", endpoints));
        return cluster;
    }
}

package dev.caravan.agent.mesh.envoy;

import dev.caravan.agent.mesh.envoy.EnvoyBootstrap.BadSetting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Envoy telemetry is the part of the bootstrap that sets up metrics and tracing. */
record EnvoyTelemetry(EnvoyExtensions types, EnvoySettings settings) {
    static final String ADMIN = "self_admin";

    /** Each listener shows one path of the admin interface, and nothing else of it. */
    List<Map<String, Object>> listeners() throws BadSetting {
        var listeners = new ArrayList<Map<String, Object>>();
        expose(
                "envoy_prometheus_bind_addr",
                "envoy_prometheus_metrics",
                Map.of("path", "/metrics"),
                "/stats/prometheus",
                listeners);
        expose("envoy_stats_bind_addr", "envoy_metrics", Map.of("prefix", "/stats"), "/stats", listeners);
        expose("envoy_ready_bind_addr", "envoy_ready", Map.of("path", "/ready"), "/ready", listeners);
        return listeners;
    }

    void addTo(Map<String, Object> bootstrap, Map<String, String> tags) throws BadSetting {
        var sinks = new ArrayList<Object>();
        for (String key : List.of("envoy_statsd_url", "envoy_dogstatsd_url")) {
            if (settings.has(key)) {
                sinks.add(types.statsSink(key.contains("dog"), settings.sink(key)));
            }
        }
        sinks.addAll(settings.fragments("envoy_extra_stats_sinks_json"));
        bootstrap.put("stats_sinks", sinks);
        bootstrap.put("stats_config", Map.of("use_all_default_tags", true, "stats_tags", statsTags(tags)));
        settings.fragments("envoy_stats_config_json").forEach(whole -> bootstrap.put("stats_config", whole));
        settings.fragments("envoy_tracing_json").forEach(whole -> bootstrap.put("tracing", whole));
        if (settings.has("envoy_stats_flush_interval")) {
            bootstrap.put("stats_flush_interval", settings.text("envoy_stats_flush_interval"));
        }
    }

    private List<Map<String, String>> statsTags(Map<String, String> ours) {
        var fixed = new TreeMap<>(ours);
        for (String tag : settings.texts("envoy_stats_tags")) {
            String[] parts = tag.split("=", 2);
            fixed.put(parts[0], parts.length == 2 ? parts[1] : "1");
        }
        var tags = new ArrayList<Map<String, String>>();
        fixed.forEach((name, value) -> tags.add(Map.of("tag_name", name, "fixed_value", value)));
        ConsulStatsTags.expressions(types.v3()).forEach((name, regex) -> {
            if (!fixed.containsKey(name)) {
                tags.add(Map.of("tag_name", name, "regex", regex));
            }
        });
        return tags;
    }

    private void expose(
            String key, String name, Map<String, String> match, String adminPath, List<Map<String, Object>> into)
            throws BadSetting {
        if (!settings.has(key)) {
            return;
        }
        var routes = List.of(
                Map.of("match", match, "route", Map.of("cluster", ADMIN, "prefix_rewrite", adminPath)),
                Map.of("match", Map.of("prefix", "/"), "direct_response", Map.of("status", 404)));
        var host = Map.of("name", ADMIN, "domains", List.of("*"), "routes", routes);
        var manager = types.httpConnectionManager(Map.of(
                "stat_prefix",
                name,
                "codec_type",
                "HTTP1",
                "route_config",
                Map.of("name", ADMIN + "_route", "virtual_hosts", List.of(host)),
                "http_filters",
                List.of(types.router())));
        into.add(Map.of(
                "name", name + "_listener",
                "address", settings.bindAddress(key).json(),
                "filter_chains", List.of(Map.of("filters", List.of(manager)))));
    }
}

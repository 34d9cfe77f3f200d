package dev.caravan.agent.mesh.envoy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Envoy's stats say how far its configuration has come. A job's {@code envoy_stats_config_json} can hide any of them. */
public record EnvoyStats(Map<String, Long> values) {
    public static final String PATH = "/stats?filter=%5E(control_plane%7Clistener_manager)";

    private static final String CONNECTED = "control_plane.connected_state";
    private static final String RECEIVED = "listener_manager.lds.update_success";
    private static final String WORKING = "listener_manager.workers_started";
    private static final List<String> UNFINISHED = List.of(
            "listener_manager.lds.update_rejected",
            "listener_manager.listener_create_failure",
            "listener_manager.total_listeners_warming");

    public static EnvoyStats parse(Stream<String> lines) {
        var values = new HashMap<String, Long>();
        lines.map(line -> line.split(": ", 2))
                .filter(it -> it.length == 2 && it[1].matches("\\d{1,18}"))
                .filter(it -> List.of(CONNECTED, RECEIVED, WORKING).contains(it[0]) || UNFINISHED.contains(it[0]))
                .forEach(it -> values.put(it[0], Long.valueOf(it[1])));
        return new EnvoyStats(values);
    }

    /** Whether Consul has sent its listeners, which may be none, and Envoy has opened every one. */
    public boolean hasAllListeners() {
        return values.getOrDefault(RECEIVED, 0L) > 0
                && values.getOrDefault(WORKING, 1L) > 0
                && UNFINISHED.stream().allMatch(name -> values.getOrDefault(name, 0L) == 0);
    }

    public boolean isDisconnected() {
        return values.getOrDefault(CONNECTED, 1L) == 0;
    }
}

package dev.caravan.agent.mesh.envoy;

import java.util.Map;

/** An Envoy address is a Unix socket or an IP address and port, as Envoy's configuration writes it. */
public sealed interface EnvoyAddress {
    record Pipe(String path) implements EnvoyAddress {}

    record Inet(String host, int port) implements EnvoyAddress {}

    default Map<String, Object> json() {
        return switch (this) {
            case Pipe(var path) -> Map.of("pipe", Map.of("path", path));
            case Inet(var host, var port) -> Map.of("socket_address", Map.of("address", host, "port_value", port));
        };
    }
}

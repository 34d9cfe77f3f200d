package dev.caravan.agent.mesh;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * The mesh settings say how a node runs proxies. docs/mesh.md describes each.
 *
 * @param grpcAddress empty to ask Consul
 * @param grpcCaFile set if Consul's gRPC port speaks TLS
 */
public record MeshSettings(
        Proxy proxy,
        String consulBinary,
        Optional<InetSocketAddress> grpcAddress,
        Optional<Path> grpcCaFile,
        Duration configurationDeadline,
        int startsAtOnce) {
    public enum Proxy {
        ENVOY,
        BUILTIN
    }
}

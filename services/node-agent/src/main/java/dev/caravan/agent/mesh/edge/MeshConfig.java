package dev.caravan.agent.mesh.edge;

import dev.caravan.agent.mesh.MeshSettings;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** This interface declares the settings under {@code caravan.mesh}, which docs/mesh.md describes. */
@ConfigMapping(prefix = "caravan.mesh")
public interface MeshConfig {
    @WithDefault("envoy")
    MeshSettings.Proxy proxy();

    @WithDefault("consul")
    String consulBinary();

    Optional<InetSocketAddress> grpcAddress();

    Optional<Path> grpcCaFile();

    @WithDefault("10s")
    Duration configurationDeadline();

    @WithDefault("8")
    int startsAtOnce();
}

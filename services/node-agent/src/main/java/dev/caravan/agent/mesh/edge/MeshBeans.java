package dev.caravan.agent.mesh.edge;

import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.mesh.MeshCounts;
import dev.caravan.agent.mesh.MeshFeature;
import dev.caravan.agent.mesh.MeshSettings;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Files;
import java.time.Duration;

/** This class offers the mesh feature to the agent as a bean, with its settings checked and its meters registered. */
@Singleton
class MeshBeans {
    @Produces
    @Singleton
    Feature mesh(MeshConfig config, MeterRegistry meters) {
        require(config.startsAtOnce() >= 1, "starts-at-once must be at least 1");
        require(
                config.configurationDeadline().compareTo(Duration.ofSeconds(1)) >= 0,
                "configuration-deadline must be at least 1s");
        require(config.grpcAddress().stream().allMatch(it -> it.getPort() > 0), "grpc-address must be HOST:PORT");
        config.grpcCaFile().ifPresent(file -> require(Files.isReadable(file), "grpc-ca-file: cannot read " + file));
        var feature = new MeshFeature(new MeshSettings(
                config.proxy(),
                config.consulBinary(),
                config.grpcAddress(),
                config.grpcCaFile(),
                config.configurationDeadline(),
                config.startsAtOnce()));
        MeshCounts counts = feature.counts();
        meters.gauge("caravan.mesh.proxies.ready", counts.ready);
        meters.gauge("caravan.mesh.proxies.stalled", counts.stalled);
        meters.gauge("caravan.mesh.relay.connections", feature, MeshFeature::connections);
        FunctionCounter.builder("caravan.mesh.proxy.reconnects", counts.reconnects, Number::doubleValue)
                .register(meters);
        FunctionCounter.builder("caravan.mesh.proxy.restarts", counts.restarts, Number::doubleValue)
                .register(meters);
        return feature;
    }

    private static void require(boolean holds, String message) {
        if (!holds) {
            throw new ConfigurationException("caravan.mesh." + message);
        }
    }
}

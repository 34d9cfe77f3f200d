package dev.caravan.agent.artifacts.edge;

import dev.caravan.agent.artifacts.ArtifactFeature;
import dev.caravan.agent.artifacts.ArtifactLimits;
import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.files.Unpacker;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;

/** This class offers the artifact feature to the agent as a bean. */
@Singleton
class ArtifactBeans {
    @Produces
    @Singleton
    Feature artifacts(ArtifactConfig config) {
        return new ArtifactFeature(new ArtifactLimits(
                config.maxDownloadMb() << 20,
                new Unpacker.Limits(config.maxUnpackedMb() << 20, config.maxEntries()),
                config.timeout(),
                Duration.ofSeconds(1)));
    }
}

package dev.caravan.agent.artifacts.edge;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/** This interface declares the settings under {@code caravan.artifact}, which docs/tasks.md describes. */
@ConfigMapping(prefix = "caravan.artifact")
public interface ArtifactConfig {
    @WithDefault("10240")
    long maxDownloadMb();

    @WithDefault("20480")
    long maxUnpackedMb();

    @WithDefault("100000")
    long maxEntries();

    @WithDefault("30m")
    Duration timeout();
}

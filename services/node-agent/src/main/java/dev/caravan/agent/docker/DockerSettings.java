package dev.caravan.agent.docker;

import dev.caravan.agent.driver.Capabilities;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Docker settings say what the operator allows containers, and gives them. docs/drivers.md describes each setting.
 *
 * @param pidsLimit 0 for none
 * @param imageDelay how long an unused image is kept; nothing to keep it for good
 */
@RecordBuilder
public record DockerSettings(
        String infraImage,
        boolean volumesEnabled,
        String selinuxLabel,
        boolean allowPrivileged,
        Capabilities allowCaps,
        Set<String> allowRuntimes,
        Set<String> allowDevices,
        Set<NomadLabel> extraLabels,
        Logging logging,
        long pidsLimit,
        Auth auth,
        Duration pullTimeout,
        Duration pullActivityTimeout,
        Optional<Duration> imageDelay)
        implements DockerSettingsBuilder.With {
    public record Logging(String type, Map<String, String> options) {
        /** The engine keeps a little itself, which bridges the time that the agent is away. */
        public static final Logging DEFAULT = new Logging("json-file", Map.of("max-file", "2", "max-size", "5m"));
    }

    /** @param config a file in the form of Docker's config.json */
    public record Auth(Optional<Path> config, Optional<String> helper) {}

    /** A logging driver's options can hold a token. */
    @Override
    public String toString() {
        return "DockerSettings";
    }
}

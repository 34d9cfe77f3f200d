package dev.caravan.agent.docker;

import dev.caravan.agent.driver.Capabilities;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.SchemaCoverage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** This class holds the docker driver's settings for tests, and configs that reach every branch that reads a key. */
public final class DockerConfigs {
    private DockerConfigs() {}

    /** Settings that consent to nothing. */
    public static DockerSettings strict(String infraImage) {
        return DockerSettingsBuilder.builder()
                .infraImage(infraImage)
                .selinuxLabel("")
                .allowCaps(Capabilities.named(List.of(Capabilities.DEFAULT_NAMES.split(",", -1))))
                .allowRuntimes(Set.of())
                .allowDevices(Set.of())
                .extraLabels(Set.of())
                .logging(DockerSettings.Logging.DEFAULT)
                .auth(new DockerSettings.Auth(Optional.empty(), Optional.empty()))
                .pullTimeout(Duration.ofMinutes(5))
                .pullActivityTimeout(Duration.ofMinutes(2))
                .imageDelay(Optional.empty())
                .build();
    }

    /** The sources of an agent that may not mount. */
    static PinnedSources unpinned(Launch launch) {
        return new PinnedSources(Optional.empty(), launch.folder().root(), launch.id());
    }

    public static void read(SchemaCoverage coverage) throws Exception {
        var settings = DockerConfigs.strict("").withVolumesEnabled(true).withAllowPrivileged(true);
        for (String mount : List.of("bind", "volume", "tmpfs")) {
            coverage.read(
                    Map.of(
                            "image",
                            "web:1",
                            "host_path",
                            "/dev/null",
                            "type",
                            mount,
                            "source",
                            "local",
                            "target",
                            "/t"),
                    (launch, config) -> {
                        ContainerRequest.of(launch, config, settings, 2000, unpinned(launch), Optional::empty);
                        Containers.tries(config);
                    });
        }
    }
}

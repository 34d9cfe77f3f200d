package dev.caravan.agent.docker;

import dev.caravan.agent.driver.SchemaCoverage;
import java.util.List;
import java.util.Map;

/** These configs take the docker driver through every branch that reads a key. They need no engine. */
public final class DockerConfigs {
    private DockerConfigs() {}

    public static void read(SchemaCoverage coverage) throws Exception {
        var settings = DockerSettings.strict("").withVolumesEnabled(true).withAllowPrivileged(true);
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
                        ContainerRequest.of(launch, config, settings, 2000);
                        Containers.tries(config);
                    });
        }
    }
}

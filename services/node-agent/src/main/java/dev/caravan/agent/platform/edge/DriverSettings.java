package dev.caravan.agent.platform.edge;

import dev.caravan.agent.docker.DockerSettings;
import dev.caravan.agent.docker.DockerSettingsBuilder;
import dev.caravan.agent.docker.NomadLabel;
import dev.caravan.agent.driver.Capabilities;
import dev.caravan.agent.driver.TaskRestrictions;
import dev.caravan.agent.linux.IdRanges;
import dev.caravan.agent.linux.ProcessSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** This class turns the drivers' configuration into their settings, naming the one that is at fault. */
public final class DriverSettings {
    private DriverSettings() {}

    public static TaskRestrictions restrictions(DriversConfig config) {
        return new TaskRestrictions(
                names(config.allowedDrivers()),
                names(config.deniedDrivers()),
                names(config.deniedUsers()),
                names(config.userCheckedDrivers()),
                names(config.deniedEnvvars()));
    }

    private static Set<String> names(Optional<Set<String>> written) {
        return written.orElse(Set.of()).stream()
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toUnmodifiableSet());
    }

    public static ProcessSettings processes(DriversConfig config) {
        DriversConfig.RawExec raw = config.rawExec();
        return new ProcessSettings(
                new ProcessSettings.RawExec(
                        raw.enabled(),
                        denied("raw-exec", raw),
                        raw.deniedEnvvars().orElse(List.of())),
                isolated("exec", config.exec()),
                isolated("java", config.java()),
                config.java().home());
    }

    public static DockerSettings docker(DriversConfig config) {
        DriversConfig.Docker docker = config.docker();
        return DockerSettingsBuilder.builder()
                .infraImage(docker.infraImage())
                .volumesEnabled(docker.volumesEnabled())
                .selinuxLabel(docker.selinuxLabel().orElse(""))
                .allowPrivileged(docker.allowPrivileged())
                .allowCaps(capabilities("docker", docker.allowCaps()))
                .allowRuntimes(docker.allowRuntimes().orElse(Set.of()))
                .allowDevices(docker.allowDevices().orElse(Set.of()))
                .extraLabels(parsed(
                        "docker.extra-labels",
                        () -> NomadLabel.matching(docker.extraLabels().orElse(List.of()))))
                .logging(
                        docker.loggingType().isEmpty() && docker.loggingConfig().isEmpty()
                                ? DockerSettings.Logging.DEFAULT
                                : new DockerSettings.Logging(
                                        docker.loggingType().orElse("json-file"), Map.copyOf(docker.loggingConfig())))
                .pidsLimit(docker.pidsLimit())
                .auth(new DockerSettings.Auth(docker.authConfig(), docker.authHelper()))
                .pullTimeout(docker.imagePullTimeout())
                .pullActivityTimeout(docker.pullActivityTimeout())
                .imageDelay(docker.collectImages() ? Optional.of(docker.imageDelay()) : Optional.empty())
                .build();
    }

    private static ProcessSettings.Isolated isolated(String driver, DriversConfig.Isolated config) {
        return new ProcessSettings.Isolated(
                config.defaultPidMode() == DriversConfig.Mode.PRIVATE,
                config.defaultIpcMode() == DriversConfig.Mode.PRIVATE,
                config.allowHostModes(),
                capabilities(driver, config.allowCaps()),
                denied(driver, config),
                parsed(
                        driver + ".system-folders",
                        () -> config.systemFolders().stream()
                                .map(DriverSettings::folder)
                                .toList()),
                config.pidsLimit());
    }

    private static String folder(String written) {
        Path path = Path.of(written).normalize();
        if (!path.isAbsolute() || path.getNameCount() == 0) {
            throw new IllegalArgumentException("\"" + written + "\" is not an absolute path below /");
        }
        return path.toString();
    }

    private static Capabilities capabilities(String driver, Optional<Set<String>> names) {
        return parsed(driver + ".allow-caps", () -> Capabilities.named(names.orElse(Set.of())));
    }

    private static ProcessSettings.Denied denied(String driver, DriversConfig.Users users) {
        return new ProcessSettings.Denied(
                parsed(
                        driver + ".denied-host-uids",
                        () -> IdRanges.parse(users.deniedHostUids().orElse(""))),
                parsed(
                        driver + ".denied-host-gids",
                        () -> IdRanges.parse(users.deniedHostGids().orElse(""))));
    }

    private static <T> T parsed(String name, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("caravan.node." + name + ": " + e.getMessage(), e);
        }
    }
}

package dev.caravan.agent.platform.edge;

import dev.caravan.agent.driver.Capabilities;
import dev.caravan.agent.linux.ProcessSettings;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import io.smallrye.config.WithName;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** This interface maps the drivers' settings, which docs/drivers.md describes. */
@ConfigMapping(prefix = "caravan.node")
public interface DriversConfig {
    String PIDS_LIMIT = "4096";

    Optional<Set<String>> allowedDrivers();

    Optional<Set<String>> deniedDrivers();

    Optional<Set<String>> deniedUsers();

    @WithDefault("exec,java")
    Optional<Set<String>> userCheckedDrivers();

    Optional<Set<String>> deniedEnvvars();

    RawExec rawExec();

    Isolated exec();

    Java java();

    Docker docker();

    interface Users {
        Optional<String> deniedHostUids();

        Optional<String> deniedHostGids();
    }

    interface RawExec extends Users {
        @WithDefault("false")
        boolean enabled();

        Optional<List<String>> deniedEnvvars();
    }

    enum Mode {
        PRIVATE,
        HOST
    }

    interface Isolated extends Users {
        @WithDefault("private")
        Mode defaultPidMode();

        @WithDefault("private")
        Mode defaultIpcMode();

        @WithDefault("false")
        boolean allowHostModes();

        @WithDefault(Capabilities.DEFAULT_NAMES)
        Optional<Set<String>> allowCaps();

        @WithDefault(ProcessSettings.Isolated.SYSTEM_FOLDERS)
        List<String> systemFolders();

        @WithDefault(PIDS_LIMIT)
        long pidsLimit();
    }

    interface Java extends Isolated {
        Optional<Path> home();
    }

    interface Docker {
        @WithDefault("${DOCKER_HOST:unix:///var/run/docker.sock}")
        URI endpoint();

        @WithDefault("registry.k8s.io/pause:3.10")
        String infraImage();

        @WithDefault("false")
        boolean volumesEnabled();

        Optional<String> selinuxLabel();

        @WithDefault("false")
        boolean allowPrivileged();

        @WithDefault(Capabilities.DEFAULT_NAMES)
        Optional<Set<String>> allowCaps();

        @WithDefault("runc,nvidia")
        Optional<Set<String>> allowRuntimes();

        @WithDefault("/dev/null,/dev/zero,/dev/full,/dev/random,/dev/urandom")
        Optional<Set<String>> allowDevices();

        Optional<List<String>> extraLabels();

        @WithName("logging.type")
        Optional<String> loggingType();

        @WithName("logging.config")
        Map<String, String> loggingConfig();

        @WithDefault(PIDS_LIMIT)
        long pidsLimit();

        @WithName("auth.config")
        Optional<Path> authConfig();

        @WithName("auth.helper")
        Optional<String> authHelper();

        @WithDefault("5m")
        Duration imagePullTimeout();

        @WithDefault("2m")
        Duration pullActivityTimeout();

        @WithName("gc.image")
        @WithDefault("true")
        boolean collectImages();

        @WithName("gc.image-delay")
        @WithDefault("3m")
        Duration imageDelay();
    }
}

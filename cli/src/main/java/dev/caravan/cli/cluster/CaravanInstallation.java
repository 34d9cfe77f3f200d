package dev.caravan.cli.cluster;

import dev.caravan.cli.failure.CommandFailure;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * An installation is a built checkout or a release, from which a cluster takes its programs.
 *
 * @param caches the folder of the start caches
 * @param isRecording whether its JVMs write those caches, and do not use them
 */
public record CaravanInstallation(Path home, Path caches, boolean isRecording) {
    private static final String CHECKOUT_CACHES = "cli/target";

    public static CaravanInstallation ofCheckout(Path home) {
        return new CaravanInstallation(home, home.resolve(CHECKOUT_CACHES), false);
    }

    /** Returns the installation whose launcher started this JVM. */
    public static CaravanInstallation current() {
        String home = System.getProperty("caravan.home");
        if (home == null) {
            throw new CommandFailure(
                    "a cluster needs the launcher: start it with ./caravan, or a release's bin/caravan.");
        }
        Path root = Path.of(home).toAbsolutePath().normalize();
        return new CaravanInstallation(
                root, root.resolve(System.getProperty("caravan.caches", CHECKOUT_CACHES)), false);
    }

    public CaravanInstallation recording() {
        return new CaravanInstallation(home, caches, true);
    }

    public StartCache cache(Role role) {
        return new StartCache(caches.resolve(role.label() + ".aot"), jar(role));
    }

    static Path jdkTools() {
        return Path.of(System.getProperty("java.home"), "bin");
    }

    /** The start of the command that runs Kafka or a service, up to its system properties. */
    List<String> java(Role role) {
        Path options = home.resolve("infra/jvm");
        var command = new ArrayList<>(List.of(
                jdkTools().resolve("java").toString(),
                "@" + options.resolve("common.options"),
                "@" + options.resolve(role.label() + ".options")));
        command.addAll(isRecording ? cache(role).recording() : cache(role).using());
        return command;
    }

    Path jar(Role role) {
        return role == Role.KAFKA
                ? built("infra", "dev-stores", "caravan-dev-stores.jar")
                : built("services", role.label(), "quarkus-app/quarkus-run.jar");
    }

    Path commandJar() {
        return built("", "cli", "caravan-cli.jar");
    }

    Path postgresArchive() {
        return built("infra", "dev-stores", "postgres.zip");
    }

    private Path built(String group, String module, String file) {
        Path released = home.resolve("lib", module, file);
        Path path = Files.exists(released) ? released : home.resolve(group, module, "target", file);
        if (!Files.exists(path)) {
            throw new CommandFailure(home.relativize(path) + " is not built: run ./caravan build.");
        }
        return path;
    }

    /** Finds a program on PATH, or fails naming the package that has it. */
    static String program(String name, String packageName) {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new CommandFailure(name + " is not on PATH: install " + packageName + "."))
                .toAbsolutePath()
                .toString();
    }
}

package dev.caravan.agent.linux;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/**
 * This record describes the JVM that {@code java} tasks run on.
 *
 * @param attributes of the node, under Nomad's names
 */
record Jvm(Binary binary, Path home, Map<String, String> attributes) {
    private static final Path AGENTS = Path.of(System.getProperty("java.home"), "bin/java");
    private static final int TIMEOUT_SECONDS = 30;

    record Binary(Path path, FileTime changed) {}

    static Binary find(Optional<Path> chosenHome) throws IOException {
        Path java = chosenHome
                .map(home -> home.resolve("bin/java"))
                .orElseGet(() -> Arrays.stream(
                                System.getenv().getOrDefault("PATH", "").split(":", -1))
                        .map(folder -> Path.of(folder, "java"))
                        .filter(path -> path.isAbsolute() && Files.isRegularFile(path) && Files.isExecutable(path))
                        .findFirst()
                        .orElse(AGENTS));
        if (!Files.isExecutable(java)) {
            throw new IOException(java + " is not a program (see caravan.node.java.home)");
        }
        return new Binary(java.toRealPath(), Files.getLastModifiedTime(java));
    }

    static Jvm describe(Binary binary) throws IOException, InterruptedException {
        if (Files.exists(AGENTS) && Files.isSameFile(binary.path(), AGENTS)) {
            return of(binary, name -> System.getProperty(name, ""));
        }
        Map<String, String> properties = ask(binary.path());
        if (!properties.containsKey("java.home")) {
            throw new IOException(binary.path() + " does not describe itself as a JVM does");
        }
        return of(binary, name -> properties.getOrDefault(name, ""));
    }

    private static Jvm of(Binary binary, UnaryOperator<String> property) throws IOException {
        return new Jvm(
                binary,
                Path.of(property.apply("java.home")).toRealPath(),
                Map.of(
                        "driver.java",
                        "1",
                        "driver.java.version",
                        property.apply("java.version"),
                        "driver.java.runtime",
                        property.apply("java.runtime.name") + " (build " + property.apply("java.runtime.version") + ")",
                        "driver.java.vm",
                        property.apply("java.vm.name") + " (build " + property.apply("java.vm.version") + ")"));
    }

    private static Map<String, String> ask(Path java) throws IOException, InterruptedException {
        var builder = new ProcessBuilder(java.toString(), "-Xmx16m", "-XshowSettings:properties", "-version");
        builder.environment().keySet().retainAll(InheritedVariables.VARIABLES.keySet());
        Process process = builder.redirectErrorStream(true).start();
        // Its few kilobytes of output fit in the pipe.
        if (!process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
            process.destroyForcibly();
            throw new IOException(java + " -version did not end");
        }
        var properties = new HashMap<String, String>();
        new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                .lines()
                .map(line -> line.strip().split(" = ", 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> properties.put(parts[0], parts[1]));
        return properties;
    }
}

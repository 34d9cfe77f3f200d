package dev.caravan.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** This cleanup ends the containers of a stopped agent, which the engine would keep running. */
final class ContainerCleanup {
    private static final String UNIX = "unix://";

    private ContainerCleanup() {}

    /** The agent's next start takes their removal for a reboot: it runs the tasks again, counting no failure. */
    static void end(Path agentData, String engine) throws IOException, InterruptedException {
        Path identity = agentData.resolve("node/identity.json");
        if (!Files.exists(identity)
                || (engine.startsWith(UNIX) && !Files.isWritable(Path.of(engine.substring(UNIX.length()))))) {
            return;
        }
        String node = Json.read(Files.readAllBytes(identity), JsonNode.class)
                .path("ID")
                .asText();
        List<String> containers = docker(
                        engine, List.of("ps", "--all", "--quiet", "--filter=label=dev.caravan.node=" + node))
                .lines()
                .filter(line -> line.matches("[0-9a-f]+"))
                .toList();
        if (!containers.isEmpty()) {
            docker(
                    engine,
                    Stream.concat(Stream.of("stop", "-t", "5"), containers.stream())
                            .toList());
            docker(
                    engine,
                    Stream.concat(Stream.of("rm", "--force", "--volumes"), containers.stream())
                            .toList());
        }
    }

    private static String docker(String engine, List<String> arguments) throws IOException, InterruptedException {
        var command =
                new ArrayList<>(List.of(CaravanInstallation.program("docker", "Docker's client"), "--host=" + engine));
        command.addAll(arguments);
        return Processes.run(command);
    }
}

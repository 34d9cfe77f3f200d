package dev.caravan.e2e.formats;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.cluster.CaravanInstallation;
import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.cli.cluster.PrivateFiles;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Released data is what one release stored and answered, as {@code e2e/record-format} saved it. */
record ReleasedData(Path folder) {
    static List<ReleasedData> all() throws IOException {
        try (Stream<Path> folders =
                Files.list(CaravanInstallation.current().home().resolve("e2e/src/test/formats"))) {
            return folders.filter(it -> it.getFileName().toString().startsWith("format-"))
                    .sorted()
                    .map(ReleasedData::new)
                    .toList();
        }
    }

    String token(String name) throws IOException {
        return Json.MAPPER
                .readTree(folder.resolve("about.json").toFile())
                .path(name)
                .asText();
    }

    /** Each has the {@code Path} that was asked for, and the {@code Answer}. */
    List<JsonNode> answers() throws IOException {
        return jsonLines("answers.jsonl");
    }

    JsonNode answer(String path) throws IOException {
        return answers().stream()
                .filter(it -> it.path("Path").asText().equals(path))
                .findFirst()
                .orElseThrow()
                .path("Answer");
    }

    List<JsonNode> events() throws IOException {
        return jsonLines("events.jsonl");
    }

    /** Returns the first group of each match in the dump. */
    List<String> inDump(String pattern) throws IOException {
        return Pattern.compile(pattern)
                .matcher(dump())
                .results()
                .map(it -> it.group(1))
                .toList();
    }

    Path agentFolder() {
        return folder.resolve("agent");
    }

    /** PostgreSQL must run, and job-api must not have run yet. */
    void restoreDatabase(LocalCluster cluster) throws IOException, SQLException {
        String url = "jdbc:postgresql://127.0.0.1:" + cluster.port(Part.POSTGRES) + "/postgres";
        try (Connection connection = DriverManager.getConnection(
                        url, "caravan", new PrivateFiles(cluster.spec()).databasePassword());
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(dump());
        }
        Files.copy(folder.resolve("keyring"), cluster.spec().keyFile());
    }

    /** The listing has the modes, and also the empty files and folders, which Git does not keep. */
    void restoreAgentFolder(Path target) throws IOException {
        Files.createDirectories(target);
        for (String line : Files.readAllLines(folder.resolve("agent.txt"))) {
            String[] modeAndName = line.split(" ", 2);
            Path saved = agentFolder().resolve(modeAndName[1]);
            Path path = target.resolve(modeAndName[1]);
            if (line.endsWith("/")) {
                Files.createDirectory(path);
            } else {
                Files.write(path, Files.exists(saved) ? Files.readAllBytes(saved) : new byte[0]);
            }
            Files.setAttribute(path, "unix:mode", Integer.parseInt(modeAndName[0], 8));
        }
    }

    @Override
    public String toString() {
        return folder.getFileName().toString();
    }

    private String dump() throws IOException {
        return Files.readString(folder.resolve("database.sql"));
    }

    private List<JsonNode> jsonLines(String file) throws IOException {
        return Files.readAllLines(folder.resolve(file)).stream()
                .map(line -> Json.read(line, JsonNode.class))
                .toList();
    }
}

package dev.caravan.agent.network;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.json.Json;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** This class runs a list of CNI plugins, as the CNI specification asks of a runtime. */
record CniPlugins(List<Path> folders) {
    /**
     * All that ADD was told, which DEL must be told again.
     *
     * @param arguments the value of CNI_ARGS
     */
    record Attachment(AllocId allocation, JsonNode network, String arguments, List<AllocatedPort> ports) {}

    static final String INTERFACE = "eth0";
    private static final Duration LIMIT = Duration.ofMinutes(1);

    Optional<Path> find(String type) {
        return folders.stream()
                .map(folder -> folder.resolve(type))
                .filter(Files::isExecutable)
                .findFirst();
    }

    boolean canRun(JsonNode network) {
        return network.path("plugins")
                .valueStream()
                .allMatch(plugin -> find(plugin.path("type").asText()).isPresent());
    }

    JsonNode add(Attachment attachment, Path namespace) throws IOException, InterruptedException {
        JsonNode result = Json.MAPPER.nullNode();
        for (JsonNode plugin : attachment.network().path("plugins")) {
            JsonNode answer = call("ADD", plugin, attachment, namespace.toString(), result);
            // Passed on, the loopback's addresses would be taken for the group's.
            result = plugin.path("type").asText().equals("loopback") ? result : answer;
        }
        return result;
    }

    /** Every plugin gets its turn, whatever the others say. */
    void delete(Attachment attachment, Optional<Path> namespace, JsonNode result)
            throws IOException, InterruptedException {
        IOException failure = null;
        for (JsonNode plugin :
                attachment.network().path("plugins").valueStream().toList().reversed()) {
            try {
                call("DEL", plugin, attachment, namespace.map(Path::toString).orElse(""), result);
            } catch (IOException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private JsonNode call(String verb, JsonNode plugin, Attachment attachment, String namespace, JsonNode previous)
            throws IOException, InterruptedException {
        String type = plugin.path("type").asText();
        Path program = find(type)
                .orElseThrow(() ->
                        new IOException("the CNI plugin " + type + " is not in caravan.node.cni.path " + folders));
        var builder = new ProcessBuilder(program.toString()).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().merge("PATH", "/usr/sbin:/sbin", (path, more) -> path + ":" + more);
        builder.environment()
                .putAll(Map.of(
                        "CNI_COMMAND",
                        verb,
                        "CNI_CONTAINERID",
                        attachment.allocation().value(),
                        "CNI_NETNS",
                        namespace,
                        "CNI_IFNAME",
                        INTERFACE,
                        "CNI_ARGS",
                        attachment.arguments(),
                        "CNI_PATH",
                        folders.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator))));
        Process process = builder.start();
        var _ = process.onExit()
                .orTimeout(LIMIT.toSeconds(), TimeUnit.SECONDS)
                .exceptionally(_ -> process.destroyForcibly());
        try (OutputStream in = process.getOutputStream()) {
            in.write(Json.bytes(input(plugin, attachment, previous)));
        }
        JsonNode answer = Json.MAPPER.readTree(process.getInputStream().readAllBytes());
        if (process.waitFor() != 0) {
            String said =
                    (answer.path("msg").asText() + " " + answer.path("details").asText()).strip();
            throw new IOException("the CNI plugin " + type + " failed: "
                    + (said.isEmpty() ? "exit code " + process.exitValue() : said));
        }
        return answer.isObject() ? answer : previous;
    }

    private static ObjectNode input(JsonNode plugin, Attachment attachment, JsonNode previous) {
        ObjectNode input = plugin.deepCopy();
        input.set("name", attachment.network().path("name"));
        input.put("cniVersion", attachment.network().path("cniVersion").asText());
        if (previous.isObject()) {
            input.set("prevResult", previous);
        }
        if (plugin.at("/capabilities/portMappings").asBoolean()) {
            ArrayNode mappings = input.withObjectProperty("runtimeConfig").putArray("portMappings");
            for (AllocatedPort port : attachment.ports()) {
                Stream.of("tcp", "udp")
                        .forEach(protocol -> mappings.addObject()
                                .put("hostIP", port.hostIp().toString())
                                .put("hostPort", port.value())
                                .put("containerPort", port.inside())
                                .put("protocol", protocol));
            }
        }
        return input;
    }
}

package dev.caravan.api.features.openapi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.api.plumbing.acl.routes.RouteTable;
import dev.caravan.api.plumbing.acl.routes.Rule;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Makes the OpenAPI document from {@code operations.txt}, the records that it names, and the routes' rules. */
public final class OpenApi {
    private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)}");

    private final ObjectNode document = Json.read(resource("frame.json"), ObjectNode.class);
    private final Schemas schemas = new Schemas();
    private final Map<String, String> sharedQueries = new HashMap<>();
    private String tag = "";
    private ObjectNode operation = Json.MAPPER.createObjectNode();

    private OpenApi() {}

    public static ObjectNode document() {
        var api = new OpenApi();
        List<String> lines = resource("operations.txt").lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            try {
                api.read(lines.get(i));
            } catch (RuntimeException e) {
                throw new IllegalStateException("operations.txt:" + (i + 1) + ": " + e.getMessage(), e);
            }
        }
        api.document.withObject("/components/schemas").setAll(api.schemas.all());
        return api.document;
    }

    private void read(String line) {
        if (line.isBlank() || line.startsWith("#")) {
            return;
        }
        if (line.startsWith("[")) {
            tag = line.substring(1, line.length() - 1);
            document.withArrayProperty("tags").addObject().put("name", tag);
        } else if (line.startsWith(" ")) {
            String[] words = (line.strip() + " ").split(" ", 2);
            describe(words[0], words[1].strip());
        } else {
            String[] words = line.split(" (= )?", 3);
            switch (words[0]) {
                case "type" -> schemas.define(words[1], TypeReader.read(words[2], schemas));
                case "query" -> sharedQueries.put("@" + words[1], words[2]);
                case "GET", "PUT", "DELETE" -> begin(words[0], words[1], words[2]);
                default -> throw new IllegalArgumentException("unexpected " + words[0]);
            }
        }
    }

    private void begin(String method, String path, String summary) {
        String verb = method.toLowerCase(Locale.ROOT);
        Rule rule =
                RouteTable.match(method, VARIABLE.matcher(path).replaceAll("x")).rule();
        operation = document.withObjectProperty("paths")
                .withObjectProperty(path)
                .putObject(verb)
                .put("operationId", verb + camelCase(path.substring("/v1".length())))
                .put("summary", summary);
        operation.putArray("tags").add(tag);
        if (rule.is(Rule.Trait.OPEN)) {
            operation.putArray("security");
        } else {
            operation.put("description", "With ACLs on, it needs " + rule.needs() + ".");
        }
        VARIABLE.matcher(path)
                .results()
                .forEach(it -> parameter(it.group(1), "path", "string").put("required", true));
        ObjectNode responses = operation.putObject("responses");
        responses.putObject("200").put("description", "Done");
        responses.putObject("default").put("$ref", "#/components/responses/Error");
    }

    private void describe(String part, String text) {
        switch (part) {
            case "query" -> query(text);
            case "body" -> content("/requestBody", "application/json", text);
            case "reply" -> content("/responses/200", "application/json", text);
            case "stream" -> {
                content("/responses/200", "application/json", text);
                operation.withObject("/responses/200").put("description", "Such values, one after another");
            }
            case "text" -> content("/responses/200", "text/plain", "string");
            case "bytes" -> content("/responses/200", "*/*", "string");
            case "websocket" -> {
                ObjectNode responses = operation.withObjectProperty("responses");
                responses.remove("200");
                responses.putObject("101").put("description", "A WebSocket of JSON text frames");
            }
            default -> throw new IllegalArgumentException("unexpected " + part);
        }
    }

    private void query(String parameters) {
        for (String word : parameters.split(" ", -1)) {
            if (word.startsWith("@")) {
                query(Objects.requireNonNull(sharedQueries.get(word), word));
            } else if (document.at("/components/parameters").has(word)) {
                operation.withArrayProperty("parameters").addObject().put("$ref", "#/components/parameters/" + word);
            } else {
                String[] parts = word.split(":", 2);
                parameter(parts[0], "query", parts.length == 1 ? "string" : parts[1]);
            }
        }
    }

    private ObjectNode parameter(String name, String place, String type) {
        return operation
                .withArrayProperty("parameters")
                .addObject()
                .put("name", name)
                .put("in", place)
                .set("schema", TypeReader.read(type, schemas));
    }

    private void content(String place, String mediaType, String type) {
        operation.withObject(place + "/content").putObject(mediaType).set("schema", TypeReader.read(type, schemas));
    }

    private static String camelCase(String path) {
        return Pattern.compile("\\W+(\\w?)")
                .matcher(path.replace("{", "by/"))
                .replaceAll(it -> it.group(1).toUpperCase(Locale.ROOT));
    }

    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(OpenApi.class.getResourceAsStream("/openapi/" + name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

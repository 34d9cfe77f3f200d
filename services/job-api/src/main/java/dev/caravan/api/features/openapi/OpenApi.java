package dev.caravan.api.features.openapi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Operation;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.plumbing.operations.Takes;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** This class makes the OpenAPI document from the declared operations and the records that they name. */
public final class OpenApi {
    private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)[^}]*}");
    private static final Map<String, String> USUAL_QUERIES = Map.of(
            "@wait", "index wait stale pretty",
            "@read", "namespace @wait",
            "@page", "per_page next_token reverse filter",
            "@list", "prefix @page @wait");

    private final ObjectNode document = Json.read(resource("frame.json"), ObjectNode.class);
    private final Schemas schemas = new Schemas();

    private OpenApi() {}

    public static ObjectNode document(List<Operation> operations) {
        var api = new OpenApi();
        for (Operation operation : operations) {
            try {
                Described described = operation.handler().getAnnotation(Described.class);
                if (described != null) {
                    api.add(operation, described);
                }
            } catch (RuntimeException e) {
                throw new IllegalStateException(operation + ": " + e.getMessage(), e);
            }
        }
        api.document.withObject("/components/schemas").setAll(api.schemas.all());
        return api.document;
    }

    private void add(Operation operation, Described described) {
        if (!document.path("tags").findValuesAsText("name").contains(described.tag())) {
            throw new IllegalArgumentException("openapi/frame.json has no tag " + described.tag());
        }
        String verb = operation.method().toLowerCase(Locale.ROOT);
        String path = VARIABLE.matcher(operation.path()).replaceAll("{$1}");
        ObjectNode entry = document.withObjectProperty("paths")
                .withObjectProperty(path)
                .putObject(verb)
                .put("operationId", verb + camelCase(path.substring("/v1".length())))
                .put("summary", described.summary());
        entry.putArray("tags").add(described.tag());
        if (operation.rule().is(AccessRule.Trait.OPEN)) {
            entry.putArray("security");
        } else {
            entry.put(
                    "description", "With ACLs on, it needs " + operation.rule().needs() + ".");
        }
        VARIABLE.matcher(path)
                .results()
                .forEach(it -> parameter(entry, it.group(1), "path", "string").put("required", true));
        if (!described.query().isEmpty()) {
            query(entry, described.query());
        }
        Takes body = operation.handler().getAnnotation(Takes.class);
        if (body != null) {
            content(entry.putObject("requestBody"), "application/json", body.shape(), body.value());
        }
        ObjectNode responses = entry.putObject("responses");
        responses.putObject("200").put("description", "Done");
        responses.putObject("default").put("$ref", "#/components/responses/Error");
        Returns reply = operation.handler().getAnnotation(Returns.class);
        if (reply != null) {
            reply(responses, reply);
        }
    }

    private void reply(ObjectNode responses, Returns reply) {
        ObjectNode ok = responses.withObjectProperty("200");
        switch (reply.as()) {
            case JSON -> content(ok, "application/json", reply.shape(), reply.value());
            case JSON_STREAM ->
                content(
                        ok.put("description", "Such values, one after another"),
                        "application/json",
                        reply.shape(),
                        reply.value());
            case TEXT -> content(ok, "text/plain", "string");
            case BYTES -> content(ok, "*/*", "string");
            case WEBSOCKET -> {
                responses.remove("200");
                responses.putObject("101").put("description", "A WebSocket of JSON text frames");
            }
        }
    }

    private void query(ObjectNode entry, String parameters) {
        for (String word : parameters.split(" ", -1)) {
            if (word.startsWith("@")) {
                query(entry, Objects.requireNonNull(USUAL_QUERIES.get(word), "there is no set of parameters " + word));
            } else if (document.at("/components/parameters").has(word)) {
                entry.withArrayProperty("parameters").addObject().put("$ref", "#/components/parameters/" + word);
            } else {
                String[] parts = word.split(":", 2);
                parameter(entry, parts[0], "query", parts.length == 1 ? "string" : parts[1]);
            }
        }
    }

    private ObjectNode parameter(ObjectNode entry, String name, String place, String shape) {
        return entry.withArrayProperty("parameters")
                .addObject()
                .put("name", name)
                .put("in", place)
                .set("schema", schemas.ofShape(shape));
    }

    private void content(ObjectNode message, String mediaType, String shape, Class<?>... classes) {
        message.putObject("content").putObject(mediaType).set("schema", schemas.ofShape(shape, classes));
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

package dev.caravan.events.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the events to what was published. With {@code -Dformats.write=true}, it publishes what they are now. */
class EventSchemasTest {
    private static final Path PUBLISHED = Path.of("../../docs/events");

    @Test
    void everythingThatWasPublishedStillHolds() throws IOException {
        Map<String, ObjectNode> current = EventSchemas.all();
        if (Boolean.getBoolean("formats.write")) {
            for (var file : current.entrySet()) {
                Files.writeString(PUBLISHED.resolve(file.getKey()), printed(file.getValue(), "") + "\n");
            }
        }
        try (Stream<Path> files = Files.list(PUBLISHED)) {
            List<Path> schemas =
                    files.filter(it -> it.toString().endsWith(".schema.json")).toList();
            assertThat(schemas).isNotEmpty();
            for (Path file : schemas) {
                JsonNode now = Json.tree(current).path(file.getFileName().toString());
                assertThat(broken(Json.read(Files.readString(file), JsonNode.class), now, ""))
                        .as("what %s promises and the events no longer have", file.getFileName())
                        .isEmpty();
            }
        }
    }

    @Test
    void aMemberMayBeAddedButNotRemovedOrRetyped() {
        ObjectNode published = Json.tree(EventSchemas.all()).withObject("/allocation.schema.json");
        ObjectNode changed = published.deepCopy();
        ObjectNode members = changed.withObject("/$defs/Allocation/properties");
        members.putObject("Colour").put("type", "string");
        assertThat(broken(published, changed, "")).isEmpty();

        members.remove("NodeName");
        members.withObject("/JobVersion").put("type", "string");
        assertThat(broken(published, changed, ""))
                .containsExactly(
                        "/$defs/Allocation/properties/NodeName", "/$defs/Allocation/properties/JobVersion/type");
    }

    /** The places of {@code published} that {@code now} lacks, or has otherwise. */
    private static Stream<String> broken(JsonNode published, JsonNode now, String place) {
        if (published.isObject() && now.isObject()) {
            return published
                    .propertyStream()
                    .flatMap(it -> broken(it.getValue(), now.path(it.getKey()), place + "/" + it.getKey()));
        }
        boolean kept = published.isArray()
                ? published
                        .valueStream()
                        .allMatch(old -> now.valueStream()
                                .anyMatch(it -> broken(old, it, "").findAny().isEmpty()))
                : published.equals(now);
        return kept ? Stream.empty() : Stream.of(place);
    }

    /** One line for each member of a record, so that a change reads well in a diff. */
    private static String printed(JsonNode node, String indent) {
        String inner = indent + "  ";
        if (!node.toString().contains("\"properties\"") || node.has("if")) {
            return node.toString();
        }
        if (node.isArray()) {
            return node.valueStream()
                    .map(it -> inner + printed(it, inner))
                    .collect(Collectors.joining(",\n", "[\n", "\n" + indent + "]"));
        }
        return lines(node, indent);
    }

    private static String lines(JsonNode object, String indent) {
        String inner = indent + "  ";
        return object.propertyStream()
                .map(it -> inner + Json.text(it.getKey()) + ": "
                        + (it.getKey().equals("properties")
                                ? lines(it.getValue(), inner)
                                : printed(it.getValue(), inner)))
                .collect(Collectors.joining(",\n", "{\n", "\n" + indent + "}"));
    }
}

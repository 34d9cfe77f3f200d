package dev.caravan.consul.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.model.json.Json;
import java.util.stream.IntStream;

/** Sparse JSON holds only what is set, since Consul refuses a field that it does not know even when that is empty. */
public final class SparseJson {
    private SparseJson() {}

    /**
     * The model spells the mesh's blocks as Consul does. What is under {@code Config} is the user's, and stays whole.
     */
    public static ObjectNode of(Record block) {
        ObjectNode tree = Json.MAPPER.valueToTree(block);
        prune(tree);
        return tree;
    }

    /** Returns whether {@code held} has all that {@code wanted} sets, whatever else Consul has filled in. */
    static boolean covers(JsonNode held, JsonNode wanted) {
        if (wanted.isObject()) {
            return wanted.propertyStream().allMatch(field -> covers(held.path(field.getKey()), field.getValue()));
        }
        if (wanted.isArray()) {
            return held.size() == wanted.size()
                    && IntStream.range(0, wanted.size()).allMatch(i -> covers(held.path(i), wanted.path(i)));
        }
        return held.asText().equals(wanted.asText());
    }

    /** Looks at the object's own members only, and leaves whatever they hold as it is. */
    public static void dropUnsetMembers(ObjectNode object) {
        object.properties().removeIf(field -> isUnset(field.getValue()));
    }

    private static void prune(JsonNode node) {
        if (node instanceof ObjectNode object) {
            object.propertyStream()
                    .filter(field -> !field.getKey().equals("Config"))
                    .forEach(field -> prune(field.getValue()));
            dropUnsetMembers(object);
        } else {
            node.forEach(SparseJson::prune);
        }
    }

    private static boolean isUnset(JsonNode value) {
        return value.isContainerNode()
                ? value.isEmpty()
                : value.isTextual() ? value.asText().isEmpty() : !value.asBoolean();
    }
}

package dev.caravan.model.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.model.id.NodeId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RecordReaderTest {
    record Leaf(String name, int size) {}

    record Tree(String name, NodeId node, long size, Leaf top, List<Leaf> leaves, Map<String, Leaf> named) {}

    private static final ObjectMapper PLAIN = new ObjectMapper()
            .setPropertyNamingStrategy(new NomadNames())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    @Test
    void readsWhatJacksonReadsWhateverCameBefore() throws IOException {
        var random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            String json = tree(random).toString();
            assertThat(Json.WITHOUT_DEFAULTS.readValue(json, Tree.class))
                    .as(json)
                    .hasToString(PLAIN.readValue(json, Tree.class).toString());
        }
    }

    @Test
    void sharesWhatComesAgain() {
        String json = """
                {"Name": "%s", "Node": "n", "Size": 1, "Top": {"Name": "a", "Size": 1000},
                 "Leaves": [{"Name": "a", "Size": 1000}], "Named": {"a": {"Name": "a", "Size": 1000}}}""";
        Tree first = Json.read(json.formatted("first"), Tree.class);
        Tree second = Json.read(json.formatted("second"), Tree.class);

        assertThat(second.name()).isEqualTo("second");
        assertThat(second.node()).isSameAs(first.node());
        assertThat(second.top()).isSameAs(first.top());
        assertThat(second.leaves()).isSameAs(first.leaves());
        assertThat(second.named()).isSameAs(first.named());
    }

    @Test
    void aMistakeNamesItsPlace() {
        assertThatThrownBy(() -> Json.read("{\"Name\": \"a\", \"Top\": {\"Size\": []}}", Tree.class))
                .hasMessageContainingAll("[\"Top\"]", "[\"Size\"]");
    }

    /** Few different values, so that most come again. */
    private static JsonNode tree(Random random) {
        ObjectNode tree = PLAIN.createObjectNode()
                .put("Name", text(random))
                .put("Node", text(random))
                .put("Size", 1000 + random.nextInt(2));
        tree.set("Top", random.nextInt(4) == 0 ? null : leaf(random));
        var leaves = tree.putArray("Leaves");
        var named = tree.putObject("Named");
        for (int i = random.nextInt(3); i > 0; i--) {
            leaves.add(random.nextInt(8) == 0 ? null : leaf(random));
            named.set("key" + random.nextInt(2), random.nextInt(8) == 0 ? null : leaf(random));
        }
        return disturbed(tree, random);
    }

    private static JsonNode leaf(Random random) {
        return disturbed(PLAIN.createObjectNode().put("Name", text(random)).put("Size", random.nextInt(2)), random);
    }

    private static String text(Random random) {
        return new String[] {"a", "a", "a", "a", "", null, "long".repeat(50)}[random.nextInt(7)];
    }

    private static JsonNode disturbed(ObjectNode object, Random random) {
        var members = new ArrayList<>(object.properties());
        switch (random.nextInt(12)) {
            case 0 -> Collections.shuffle(members, random);
            case 1 -> members.remove(random.nextInt(members.size()));
            case 2 -> members.add(random.nextInt(members.size() + 1), Map.entry("Newer", object.deepCopy()));
            default -> {}
        }
        ObjectNode result = PLAIN.createObjectNode();
        members.forEach(member -> result.set(member.getKey(), member.getValue()));
        return result;
    }
}

package dev.caravan.hcl;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.syntax.BodyItem;
import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** This class reads a body that has no schema. See {@link HclBody#freeForm}. */
final class FreeFormReader {
    private FreeFormReader() {}

    static Value read(HclBody body) {
        body.chargeForReading();
        var attributes = new LinkedHashMap<String, Attribute>();
        var blocks = new HashMap<String, List<Value>>();
        for (BodyItem item : body.items) {
            switch (item) {
                case BodyItem.Assignment assignment -> body.put(assignment, attributes);
                case BodyItem.Nested nested ->
                    blocks.computeIfAbsent(nested.name(), _ -> new ArrayList<>())
                            .add(labelled(nested.labels(), read(body.nested(nested.items(), nested.header()))));
            }
        }
        var entries = new HashMap<String, Value>();
        blocks.forEach((name, objects) -> entries.put(name, ListValue.tuple(objects)));
        attributes.forEach((name, attribute) -> {
            if (blocks.containsKey(name)) {
                body.context.error(
                        attribute.nameSpan(), Diagnostic.quote(name) + " is both an attribute and a block", null);
            }
            attribute
                    .value()
                    .filter(value -> !value.isNull())
                    .ifPresent(value ->
                            entries.put(name, value instanceof MapValue && !body.json ? listOf(value) : value));
        });
        return MapValue.object(entries);
    }

    private static Value labelled(List<String> labels, Value object) {
        Value value = object;
        for (String label : labels.reversed()) {
            value = MapValue.object(Map.of(label, listOf(value)));
        }
        return value;
    }

    private static Value listOf(Value value) {
        return ListValue.tuple(List.of(value));
    }
}

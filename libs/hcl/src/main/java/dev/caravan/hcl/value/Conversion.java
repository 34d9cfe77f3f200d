package dev.caravan.hcl.value;

import dev.caravan.hcl.diagnostic.Diagnostic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** This class converts values to types. */
final class Conversion {
    private Conversion() {}

    static Value convert(Value value, HclType type) {
        if (value.isNull()) {
            return value;
        }
        return switch (type) {
            case HclType.Simple.ANY -> value;
            case HclType.Simple.STRING -> value instanceof Value.Str ? value : Value.of(value.asString());
            case HclType.Simple.NUMBER -> value instanceof Value.Num ? value : Value.of(value.asNumber());
            case HclType.Simple.BOOL -> Value.of(value.asBool());
            case HclType.ListOf(HclType element) -> ListValue.list(items(value.asList(), element));
            case HclType.SetOf(HclType element) -> ListValue.of(ListValue.Kind.SET, items(value.asList(), element));
            case HclType.MapOf(HclType element) -> map(value.asMap(), element);
            case HclType.TupleOf(List<HclType> elements) -> tuple(value.asList(), elements);
            case HclType.ObjectOf object -> object(value.asMap(), object);
        };
    }

    private static List<Value> items(List<Value> items, HclType element) {
        HclType type = element == HclType.Simple.ANY ? HclType.common(items) : element;
        var converted = new ArrayList<Value>(items.size());
        long weight = 0;
        for (Value item : items) {
            converted.add(item(item, type, converted.size()));
            weight += converted.getLast().weight();
            ValueWeights.check(weight, 0);
        }
        return converted;
    }

    private static Value tuple(List<Value> items, List<HclType> types) {
        if (items.size() != types.size()) {
            throw new ValueException("a tuple of " + types.size() + " is required, but this has " + items.size());
        }
        var converted = new ArrayList<Value>();
        for (int i = 0; i < items.size(); i++) {
            converted.add(item(items.get(i), types.get(i), i));
        }
        return ListValue.tuple(converted);
    }

    private static Value map(Map<String, Value> entries, HclType element) {
        HclType type = element == HclType.Simple.ANY ? HclType.common(entries.values()) : element;
        var converted = new HashMap<String, Value>();
        long weight = 0;
        for (var entry : entries.entrySet()) {
            Value member = member(entry.getValue(), type, entry.getKey());
            converted.put(entry.getKey(), member);
            weight += member.weight();
            ValueWeights.check(weight, 0);
        }
        return MapValue.of(MapValue.Kind.MAP, converted);
    }

    private static Value object(Map<String, Value> entries, HclType.ObjectOf type) {
        var converted = new HashMap<String, Value>();
        type.attributes().forEach((name, wanted) -> {
            Value given = entries.get(name);
            if (given == null || given.isNull()) {
                given = type.defaults().getOrDefault(name, given);
            }
            if (given == null) {
                throw new ValueException("the attribute " + Diagnostic.quote(name) + " is required");
            }
            converted.put(name, member(given, wanted, name));
        });
        return MapValue.object(converted);
    }

    private static Value item(Value value, HclType type, int index) {
        try {
            return convert(value, type);
        } catch (ValueException e) {
            throw e.within("element " + index);
        }
    }

    private static Value member(Value value, HclType type, String key) {
        try {
            return convert(value, type);
        } catch (ValueException e) {
            throw e.within("key " + Diagnostic.quote(key));
        }
    }
}

package dev.caravan.hcl.function;

import dev.caravan.hcl.value.HclType;
import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.SortedMap;

/** These functions work on maps and objects. */
final class MapFunctions {
    private MapFunctions() {}

    static void addTo(HclFunctionTable table) {
        table.add(
                "keys",
                1,
                args -> like(
                        args.get(0),
                        args.map(0).keySet().stream().map(Value::of).toList()));
        table.add("values", 1, args -> like(args.get(0), args.map(0).values()));
        table.addLookup("lookup", 2, 3, MapFunctions::lookup);
        table.add("merge", 0, HclFunctionTable.MANY, MapFunctions::merge);
        table.add("zipmap", 2, MapFunctions::zip);
        table.add("tomap", 1, args -> args.as(0, new HclType.MapOf(HclType.ANY)::convert));
    }

    private static Value like(Value original, Collection<Value> items) {
        return isMap(original) ? ListValue.list(items) : ListValue.tuple(items);
    }

    private static boolean isMap(Value value) {
        return value instanceof MapValue obj && obj.kind() == MapValue.Kind.MAP;
    }

    private static Value lookup(Arguments args) {
        args.budget().spend(args.get(1).weight());
        SortedMap<String, Value> entries = args.map(0);
        Value found = entries.get(args.string(1));
        if (found != null) {
            return found;
        }
        if (args.count() < 3) {
            throw args.invalid(1, "the map has no such key, and no default is given");
        }
        // A map's default takes the type of its values.
        boolean simple = isMap(args.get(0))
                && !entries.isEmpty()
                && entries.firstEntry().getValue().depth() == 0;
        return simple ? args.as(2, HclType.common(List.of(entries.firstEntry().getValue()))::convert) : args.get(2);
    }

    private static Value merge(Arguments args) {
        var merged = new HashMap<String, Value>();
        for (int i = 0; i < args.count(); i++) {
            if (!args.get(i).isNull()) {
                merged.putAll(args.map(i));
            }
        }
        boolean map = args.count() > 0
                && args.values().stream().allMatch(MapFunctions::isMap)
                && merged.values().stream().map(Value::getClass).distinct().count() <= 1;
        return MapValue.of(map ? MapValue.Kind.MAP : MapValue.Kind.OBJECT, merged);
    }

    private static Value zip(Arguments args) {
        List<String> keys = args.strings(0);
        List<Value> values = args.list(1);
        if (keys.size() != values.size()) {
            throw new ValueException("there are " + keys.size() + " keys, but " + values.size() + " values");
        }
        var entries = new HashMap<String, Value>();
        for (int i = 0; i < keys.size(); i++) {
            entries.put(keys.get(i), values.get(i));
        }
        return MapValue.of(
                ((ListValue) args.get(1)).kind() == ListValue.Kind.TUPLE ? MapValue.Kind.OBJECT : MapValue.Kind.MAP,
                entries);
    }
}

package dev.caravan.hcl.value;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Unification finds the one type for the arms of a conditional, or for the items of a list. */
final class TypeUnification {
    private TypeUnification() {}

    static HclType common(Collection<Value> all) {
        List<Value> values = all.stream().filter(value -> !value.isNull()).toList();
        if (values.isEmpty()) {
            return HclType.ANY;
        }
        if (values.stream().allMatch(ListValue.class::isInstance)) {
            return ofSequences(values);
        }
        if (values.stream().allMatch(MapValue.class::isInstance)) {
            return ofObjects(values);
        }
        if (values.stream().allMatch(Value.Num.class::isInstance)) {
            return HclType.NUMBER;
        }
        if (values.stream().allMatch(Value.Bool.class::isInstance)) {
            return HclType.BOOL;
        }
        if (values.stream().allMatch(value -> value.depth() == 0)
                && values.stream().anyMatch(Value.Str.class::isInstance)) {
            return HclType.STRING;
        }
        throw new ValueException("the values must have one type, but here are "
                + values.stream().map(Value::describe).distinct().collect(Collectors.joining(" and ")));
    }

    private static HclType ofSequences(List<Value> values) {
        int length = values.getFirst().asList().size();
        if (values.stream()
                .allMatch(v -> is(v, ListValue.Kind.TUPLE) && v.asList().size() == length)) {
            return new HclType.TupleOf(IntStream.range(0, length)
                    .mapToObj(i ->
                            common(values.stream().map(v -> v.asList().get(i)).toList()))
                    .toList());
        }
        HclType element =
                common(values.stream().flatMap(v -> v.asList().stream()).toList());
        boolean set = values.stream().anyMatch(v -> is(v, ListValue.Kind.SET))
                && values.stream().noneMatch(v -> is(v, ListValue.Kind.LIST));
        return set ? new HclType.SetOf(element) : new HclType.ListOf(element);
    }

    private static HclType ofObjects(List<Value> values) {
        Set<String> keys = values.getFirst().asMap().keySet();
        if (values.stream()
                .allMatch(v -> ((MapValue) v).kind() == MapValue.Kind.OBJECT
                        && v.asMap().keySet().equals(keys))) {
            var attributes = new TreeMap<String, HclType>();
            for (String key : keys) {
                attributes.put(
                        key,
                        common(values.stream()
                                .map(v -> v.asMap().getOrDefault(key, Value.NULL))
                                .toList()));
            }
            return new HclType.ObjectOf(attributes, Map.of());
        }
        return new HclType.MapOf(
                common(values.stream().flatMap(v -> v.asMap().values().stream()).toList()));
    }

    private static boolean is(Value value, ListValue.Kind kind) {
        return value instanceof ListValue seq && seq.kind() == kind;
    }
}

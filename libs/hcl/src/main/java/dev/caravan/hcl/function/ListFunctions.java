package dev.caravan.hcl.function;

import dev.caravan.hcl.value.HclType;
import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import dev.caravan.hcl.value.ValueOrder;
import dev.caravan.hcl.value.ValueWeights;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/** These functions work on lists and tuples. */
final class ListFunctions {
    private ListFunctions() {}

    static void addTo(HclFunctionTable table) {
        table.addLookup("length", 1, 1, ListFunctions::length);
        table.addLookup("element", 2, 2, ListFunctions::element);
        table.add("index", 2, ListFunctions::index);
        table.add("contains", 2, args -> Value.of(args.list(0).contains(args.get(1))));
        table.add("chunklist", 2, ListFunctions::chunks);
        table.add("coalesce", 1, HclFunctionTable.MANY, ListFunctions::coalesce);
        table.add("coalescelist", 1, HclFunctionTable.MANY, ListFunctions::coalesceList);
        table.add("compact", 1, ListFunctions::compact);
        table.add("concat", 1, HclFunctionTable.MANY, ListFunctions::concat);
        table.add(
                "distinct",
                1,
                args -> ListValue.list(args.uniform(0).stream()
                        .filter(new TreeSet<>(ValueOrder.VALUES)::add)
                        .toList()));
        table.add("flatten", 1, args -> ListValue.tuple(flatten(args.list(0), new ArrayList<>())));
        table.add("range", 1, 3, ListFunctions::range);
        table.add("reverse", 1, args -> like(args.get(0), args.list(0).reversed()));
        table.add("slice", 3, ListFunctions::slice);
        table.add(
                "sort",
                1,
                args -> Arguments.listOf(args.strings(0).stream().sorted().toList()));
        table.add("tolist", 1, args -> args.get(0).isNull() ? Value.NULL : ListValue.list(args.uniform(0)));
        table.add("alltrue", 1, args -> Value.of(args.list(0).stream().allMatch(v -> !v.isNull() && v.asBool())));
        table.add("anytrue", 1, args -> Value.of(args.list(0).stream().anyMatch(v -> !v.isNull() && v.asBool())));
        table.add("one", 1, ListFunctions::one);
    }

    private static Value length(Arguments args) {
        return Value.of(
                switch (args.get(0)) {
                    case MapValue obj -> obj.asMap().size();
                    case Value.Str(String text) ->
                        StringFunctions.characters(args, text).size();
                    default -> args.list(0).size();
                });
    }

    private static Value element(Arguments args) {
        List<Value> items = args.list(0);
        if (items.isEmpty()) {
            throw args.invalid(0, "the list is empty");
        }
        return items.get(Math.floorMod(args.integer(1), items.size()));
    }

    /** Nomad's docs say that this finds a value's position, but Nomad returns the element at a key. Keys come first. */
    private static Value index(Arguments args) {
        Value key = args.get(1);
        if (args.get(0) instanceof MapValue obj) {
            return Optional.ofNullable(obj.asMap().get(args.string(1)))
                    .orElseThrow(() -> args.invalid(1, "the map has no such key"));
        }
        List<Value> items = args.list(0);
        if (key instanceof Value.Num && args.integer(1) >= 0 && args.integer(1) < items.size()) {
            return items.get(args.integer(1));
        }
        if (key instanceof Value.Num || !items.contains(key)) {
            throw args.invalid(1, "the list has no such element");
        }
        return Value.of(items.indexOf(key));
    }

    private static Value chunks(Arguments args) {
        List<Value> items = args.uniform(0);
        int size = args.integer(1) == 0 ? items.size() : args.integer(1);
        if (size < 0) {
            throw args.invalid(1, "the size cannot be negative");
        }
        var chunks = new ArrayList<Value>();
        for (long start = 0; start < items.size(); start += size) {
            chunks.add(ListValue.list(items.subList((int) start, (int) Math.min(items.size(), start + size))));
        }
        return ListValue.list(chunks);
    }

    private static Value coalesce(Arguments args) {
        Value first = args.values().stream()
                .filter(value -> !value.isNull())
                .findFirst()
                .orElseThrow(() -> new ValueException("every argument is null"));
        return HclType.common(args.values()).convert(first);
    }

    private static Value coalesceList(Arguments args) {
        for (int i = 0; i < args.count(); i++) {
            if (!args.get(i).isNull() && !args.list(i).isEmpty()) {
                return args.get(i);
            }
        }
        throw new ValueException("every list is empty");
    }

    private static Value compact(Arguments args) {
        return Arguments.listOf(args.list(0).stream()
                .filter(value -> !value.isNull())
                .map(Value::asString)
                .filter(text -> !text.isEmpty())
                .toList());
    }

    private static Value concat(Arguments args) {
        var items = new ArrayList<Value>();
        for (int i = 0; i < args.count(); i++) {
            items.addAll(args.list(i));
        }
        Value tuple = ListValue.tuple(items);
        if (args.values().stream().anyMatch(value -> ((ListValue) value).kind() == ListValue.Kind.TUPLE)) {
            return tuple;
        }
        try {
            return args.evaluator().convert(tuple, new HclType.ListOf(HclType.ANY));
        } catch (ValueException _) {
            return tuple;
        }
    }

    private static List<Value> flatten(List<Value> items, List<Value> flat) {
        for (Value item : items) {
            if (item instanceof ListValue) {
                flatten(item.asList(), flat);
            } else {
                flat.add(item);
            }
        }
        return flat;
    }

    private static Value range(Arguments args) {
        BigDecimal start = args.count() == 1 ? BigDecimal.ZERO : args.number(0);
        BigDecimal end = args.number(args.count() == 1 ? 0 : 1);
        int direction = end.subtract(start).signum();
        BigDecimal step = args.count() == 3 ? args.number(2) : BigDecimal.valueOf(direction < 0 ? -1 : 1);
        if (step.signum() == 0 || direction * step.signum() < 0) {
            throw args.invalid(2, "this step never leads from the start to the end");
        }
        var numbers = new ArrayList<Value>();
        long weight = 0;
        for (BigDecimal n = start; end.subtract(n).signum() == step.signum(); n = n.add(step)) {
            args.steps(1L + (long) n.scale() * n.precision() / 16);
            numbers.add(Value.of(n));
            weight += numbers.getLast().weight();
            ValueWeights.check(weight, 0);
        }
        return ListValue.list(numbers);
    }

    private static Value slice(Arguments args) {
        List<Value> items = args.list(0);
        int start = args.integer(1);
        int end = args.integer(2);
        if (start < 0 || start > end || end > items.size()) {
            throw new ValueException(
                    "there is no slice from " + start + " to " + end + " in a list of " + items.size());
        }
        return like(args.get(0), items.subList(start, end));
    }

    private static Value one(Arguments args) {
        List<Value> items = args.list(0);
        if (items.size() > 1) {
            throw args.invalid(0, "the list has more than one element");
        }
        return items.isEmpty() ? Value.NULL : items.getFirst();
    }

    private static Value like(Value original, List<Value> items) {
        return original instanceof ListValue seq && seq.kind() == ListValue.Kind.TUPLE
                ? ListValue.tuple(items)
                : ListValue.list(items);
    }
}

package dev.caravan.hcl.function;

import dev.caravan.hcl.value.HclType;
import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** These functions work on sets. A list given to one is taken as a set. */
final class SetFunctions {
    private SetFunctions() {}

    static void addTo(HclFunctionTable table) {
        table.add("toset", 1, args -> args.as(0, new HclType.SetOf(HclType.ANY)::convert));
        table.add("setunion", 1, HclFunctionTable.MANY, args -> combine(args, Set::addAll));
        table.add("setintersection", 1, HclFunctionTable.MANY, args -> combine(args, Set::retainAll));
        table.add("setsubtract", 2, args -> combine(args, Set::removeAll));
        table.add("setproduct", 2, HclFunctionTable.MANY, SetFunctions::product);
    }

    private static Value combine(Arguments args, BiConsumer<Set<Value>, Set<Value>> operation) {
        HclType element = HclType.common(IntStream.range(0, args.count())
                .mapToObj(args::list)
                .flatMap(List::stream)
                .toList());
        Set<Value> result = set(args, 0, element);
        for (int i = 1; i < args.count(); i++) {
            operation.accept(result, set(args, i, element));
        }
        return ListValue.of(ListValue.Kind.SET, result);
    }

    private static Set<Value> set(Arguments args, int index, HclType element) {
        var set = new TreeSet<Value>(ValueOrder.VALUES);
        set.addAll(args.as(
                index,
                value -> args.evaluator()
                        .convert(value, new HclType.ListOf(element))
                        .asList()));
        return set;
    }

    private static Value product(Arguments args) {
        List<List<Value>> rows = List.of(List.of());
        for (int i = 0; i < args.count(); i++) {
            List<Value> choices = args.uniform(i);
            args.steps(Math.min((long) rows.size() * choices.size(), Integer.MAX_VALUE) * (i + 4));
            var longer = new ArrayList<List<Value>>();
            for (List<Value> row : rows) {
                for (Value choice : choices) {
                    longer.add(new ArrayList<>(row));
                    longer.getLast().add(choice);
                }
            }
            rows = longer;
        }
        ListValue list = ListValue.list(rows.stream().map(ListValue::tuple).toList());
        boolean anySet = args.values().stream().anyMatch(value -> ((ListValue) value).kind() == ListValue.Kind.SET);
        return anySet ? ListValue.of(ListValue.Kind.SET, list.asList()) : list;
    }
}

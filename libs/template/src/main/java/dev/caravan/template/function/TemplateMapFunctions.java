package dev.caravan.template.function;

import static dev.caravan.template.function.TemplateFunctionTable.ANY;

import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import dev.caravan.template.value.RenderBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** These functions work on maps. As in Go, setting and merging change the map that they are given. */
final class TemplateMapFunctions {
    private TemplateMapFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        table.add("explodeMap", 1, call -> {
            var nested = new GoMap();
            entries(call, 0).forEach((path, value) -> putAtPath(nested, path, copy(value, call.budget(), 0), call));
            return nested;
        });
        table.add("mergeMap", 2, call -> mergeAll(call, false));
        table.add("mergeMapWithOverride", 2, call -> mergeAll(call, true));
        table.add("sprig_merge sprig_mustMerge", 1, ANY, call -> mergeAll(call, false));
        table.add("sprig_mergeOverwrite sprig_mustMergeOverwrite", 1, ANY, call -> mergeAll(call, true));
        table.add("sprig_dict", 0, ANY, TemplateMapFunctions::dict);
        table.add("sprig_get", 2, call -> call.map(0).entries().getOrDefault(call.string(1), GoValue.of("")));
        table.add("sprig_set", 3, call -> call.map(0).put(call.string(1), call.get(2)));
        table.add("sprig_unset", 2, call -> {
            call.map(0).entries().remove(call.string(1));
            return call.get(0);
        });
        table.addPredicate("sprig_hasKey", 2, call -> call.map(0).entries().containsKey(call.string(1)));
        table.add("sprig_keys", 0, ANY, TemplateMapFunctions::keys);
        table.add("sprig_values", 1, call -> values(call, call.map(0)));
        table.add("sprig_pick", 1, ANY, call -> select(call, true));
        table.add("sprig_omit", 1, ANY, call -> select(call, false));
        table.add("sprig_pluck", 1, ANY, TemplateMapFunctions::pluck);
        table.add("sprig_dig", 3, ANY, TemplateMapFunctions::dig);
        table.add("sprig_deepCopy sprig_mustDeepCopy", 1, call -> copy(call.get(0), call.budget(), 0));
    }

    static GoValue values(FunctionCall call, GoMap map) {
        call.budget().steps(map.entries().size());
        return GoValue.list(List.copyOf(map.entries().values()));
    }

    /** Puts a value at a path such as {@code a/b/c}, making the maps on the way. */
    static void putAtPath(GoMap root, String path, GoValue value, FunctionCall call) {
        List<String> steps = TemplateStringFunctions.split(call, path, "/", -1);
        call.budget().elements(2L * steps.size());
        GoMap map = root;
        for (String step : steps.subList(0, steps.size() - 1)) {
            if (!(map.entries().computeIfAbsent(step, _ -> new GoMap()) instanceof GoMap inner)) {
                throw new GoValueException("one key has both a value and keys below it");
            }
            map = inner;
        }
        if (!steps.getLast().isEmpty()) {
            map.put(steps.getLast(), value);
        }
    }

    private static Map<String, GoValue> entries(FunctionCall call, int index) {
        return copyOfEntries(call.map(index), call.budget());
    }

    /** The copy can be walked while the map itself may change. */
    private static Map<String, GoValue> copyOfEntries(GoMap map, RenderBudget budget) {
        budget.elements(map.entries().size());
        map.entries().keySet().forEach(key -> budget.bytes(key.length()));
        return new TreeMap<>(map.entries());
    }

    private static GoValue dict(FunctionCall call) {
        var map = new GoMap();
        call.budget().elements(1L + call.count());
        for (int i = 0; i < call.count(); i += 2) {
            map.put(call.printed(i), i + 1 < call.count() ? call.get(i + 1) : GoValue.of(""));
        }
        return map;
    }

    private static GoValue keys(FunctionCall call) {
        var keys = new ArrayList<String>();
        for (int i = 0; i < call.count(); i++) {
            keys.addAll(entries(call, i).keySet());
        }
        return GoValue.strings(keys);
    }

    private static GoValue select(FunctionCall call, boolean named) {
        var rest = new GoMap();
        var picked = new GoMap();
        rest.entries().putAll(entries(call, 0));
        for (int i = 1; i < call.count(); i++) {
            GoValue value = rest.entries().remove(call.string(i));
            if (value != null) {
                picked.put(call.string(i), value);
            }
        }
        return named ? picked : rest;
    }

    private static GoValue pluck(FunctionCall call) {
        var found = new ArrayList<GoValue>();
        for (int i = 1; i < call.count(); i++) {
            GoValue value = call.map(i).entries().get(call.string(0));
            if (value != null) {
                found.add(value);
            }
        }
        return GoValue.list(found);
    }

    /** Takes keys, a default, and the map. */
    private static GoValue dig(FunctionCall call) {
        GoValue place = call.map(call.count() - 1);
        for (int i = 0; i < call.count() - 2; i++) {
            if (!(place instanceof GoMap map && map.entries().containsKey(call.string(i)))) {
                return call.get(call.count() - 2);
            }
            place = map.get(call.string(i));
        }
        return place;
    }

    private static GoValue mergeAll(FunctionCall call, boolean overrides) {
        GoMap into = call.map(0);
        for (int i = 1; i < call.count(); i++) {
            merge(into, call.map(i), overrides, call.budget(), 0);
        }
        return into;
    }

    private static void merge(GoMap into, GoMap from, boolean overrides, RenderBudget budget, int depth) {
        budget.visit(depth);
        copyOfEntries(from, budget).forEach((key, value) -> {
            GoValue present = into.entries().get(key);
            if (present instanceof GoMap inner && value instanceof GoMap other) {
                merge(inner, other, overrides, budget, depth + 1);
            } else if (overrides || present == null || !present.truth()) {
                into.put(key, value);
            }
        });
    }

    private static GoValue copy(GoValue value, RenderBudget budget, int depth) {
        budget.visit(depth);
        if (value instanceof GoValue.Seq list) {
            return new GoValue.Seq(
                    list.type(),
                    list.items().stream()
                            .map(item -> copy(item, budget, depth + 1))
                            .toList());
        } else if (value instanceof GoMap map) {
            var copy = new GoMap(map.type(), map.zero());
            copyOfEntries(map, budget).forEach((key, entry) -> copy.put(key, copy(entry, budget, depth + 1)));
            return copy;
        }
        return value;
    }
}

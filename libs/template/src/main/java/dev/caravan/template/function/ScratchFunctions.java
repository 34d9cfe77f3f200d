package dev.caravan.template.function;

import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import java.util.List;
import java.util.Map;

/** These functions implement {@code scratch}, a map that lasts for one rendering. */
final class ScratchFunctions {
    private static final String TYPE = "*template.Scratch";

    private ScratchFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        table.add("scratch", 0, _ -> new GoValue.Struct(TYPE, Map.of(), null));
        table.method(TYPE, "Key", 1, call -> GoValue.of(pad(call).entries().containsKey(call.string(1))));
        table.method(TYPE, "Get", 1, call -> pad(call).get(call.string(1)));
        table.method(TYPE, "Set", 2, call -> set(pad(call), call, 1, true));
        table.method(TYPE, "SetX", 2, call -> set(pad(call), call, 1, false));
        table.method(TYPE, "MapSet", 3, call -> set(inner(call), call, 2, true));
        table.method(TYPE, "MapSetX", 3, call -> set(inner(call), call, 2, false));
        table.method(
                TYPE,
                "MapValues",
                1,
                call -> pad(call).get(call.string(1)) instanceof GoMap map
                        ? TemplateMapFunctions.values(call, map)
                        : GoValue.list(List.of()));
    }

    private static GoMap pad(FunctionCall call) {
        return call.context().scratch();
    }

    private static GoMap inner(FunctionCall call) {
        if (pad(call).entries().computeIfAbsent(call.string(1), _ -> new GoMap()) instanceof GoMap map) {
            return map;
        }
        throw new GoValueException("that key holds something other than a map");
    }

    private static GoValue set(GoMap map, FunctionCall call, int key, boolean replaces) {
        call.budget().elements(1);
        if (replaces || !map.entries().containsKey(call.string(key))) {
            map.put(call.string(key), call.get(key + 1));
        }
        return GoValue.of("");
    }
}

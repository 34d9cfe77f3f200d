package dev.caravan.template.function;

import static dev.caravan.template.function.TemplateFunctionTable.ANY;

import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoComparison;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;

/** These are Sprig's functions that choose among values, or ask about their types. */
final class DefaultFunctions {
    private DefaultFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        table.add("sprig_default", 1, 2, call -> call.count() > 1 && call.get(1).truth() ? call.get(1) : call.get(0));
        table.addPredicate("sprig_empty", 1, call -> !call.get(0).truth());
        table.add(
                "sprig_coalesce",
                0,
                ANY,
                call -> call.values().stream()
                        .filter(GoValue::truth)
                        .findFirst()
                        .orElse(GoValue.Nothing.NIL));
        table.add("sprig_all", 0, ANY, call -> GoValue.of(call.values().stream().allMatch(GoValue::truth)));
        table.add("sprig_any", 0, ANY, call -> GoValue.of(call.values().stream().anyMatch(GoValue::truth)));
        table.add("sprig_ternary", 3, call -> call.get(call.bool(2) ? 0 : 1));
        table.add("sprig_fail", 1, call -> {
            String message = call.string(0);
            throw new GoValueException(ByteStrings.decode(message.substring(0, Math.min(message.length(), 500))));
        });
        table.addPredicate("sprig_deepEqual", 2, call -> GoComparison.same(call.get(0), call.get(1), call.budget()));
        table.string("sprig_typeOf", 1, call -> call.get(0).type());
        table.addPredicate("sprig_typeIs", 2, call -> call.get(1).type().equals(call.string(0)));
        table.string("sprig_kindOf", 1, call -> kind(call.get(0)));
        table.addPredicate("sprig_kindIs", 2, call -> kind(call.get(1)).equals(call.string(0)));
    }

    private static String kind(GoValue value) {
        return switch (value) {
            case GoValue.Nothing _ -> "invalid";
            case GoValue.Seq _ -> "slice";
            case GoMap _ -> "map";
            case GoValue.Struct _, GoValue.Time _ -> value.type().startsWith("*") ? "ptr" : "struct";
            default -> value.type();
        };
    }
}

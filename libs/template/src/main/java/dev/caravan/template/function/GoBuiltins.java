package dev.caravan.template.function;

import static dev.caravan.template.function.TemplateFunctionTable.ANY;

import dev.caravan.template.format.GoPrintf;
import dev.caravan.template.format.ValuePrinter;
import dev.caravan.template.value.GoComparison;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import dev.caravan.template.value.TextBuilder;

/** These are the functions that Go's template language has built in. */
final class GoBuiltins {
    private GoBuiltins() {}

    static void addTo(TemplateFunctionTable table) {
        // The evaluator stops at the argument that decides, and passes only that one.
        table.add("and or", 1, ANY, call -> call.values().getLast());
        table.addPredicate("not", 1, call -> !call.get(0).truth());
        table.add("len", 1, call -> GoValue.ofInt(length(call.get(0))));
        table.add("index", 1, ANY, GoBuiltins::index);
        table.add("slice", 1, 4, GoBuiltins::slice);
        table.add("call", 1, ANY, call -> {
            throw call.wrongType(0, "a function");
        });
        table.add(
                "print",
                0,
                ANY,
                call -> ValuePrinter.printAll(call.values(), call.out()).value());
        table.add("println", 0, ANY, GoBuiltins::println);
        table.add(
                "printf",
                1,
                ANY,
                call -> GoPrintf.format(call.string(0), call.from(1), call.out())
                        .value());
        table.add("eq", 2, ANY, call -> GoValue.of(equal(call)));
        table.addPredicate("ne", 2, call -> !equal(call));
        table.addPredicate("lt", 2, GoBuiltins::less);
        table.addPredicate("le", 2, call -> less(call) || equal(call));
        table.addPredicate("gt", 2, call -> !less(call) && !equal(call));
        table.addPredicate("ge", 2, call -> !less(call));
    }

    private static boolean equal(FunctionCall call) {
        return call.from(1).stream().anyMatch(other -> GoComparison.equal(call.get(0), other, call.budget()));
    }

    private static boolean less(FunctionCall call) {
        return GoComparison.less(call.get(0), call.get(1), call.budget());
    }

    private static int length(GoValue value) {
        return switch (GoComparison.plain(value)) {
            case GoValue.Str string -> string.bytes().length();
            case GoValue.Seq list -> list.items().size();
            case GoMap map -> map.entries().size();
            default -> throw new GoValueException("a value of type " + value.type() + " has no length");
        };
    }

    private static GoValue index(FunctionCall call) {
        GoValue item = call.get(0);
        if (item instanceof GoValue.Nothing) {
            throw new GoValueException("nil cannot be indexed");
        }
        for (int i = 1; i < call.count(); i++) {
            item = switch (item) {
                case GoMap map -> map.get(call.string(i));
                case GoValue.Seq list -> list.items().get(position(call, i, length(list) - 1));
                case GoValue.Str text ->
                    new GoValue.Int(text.bytes().charAt(position(call, i, length(text) - 1)), "uint8");
                default -> throw new GoValueException("a value of type " + item.type() + " cannot be indexed");
            };
        }
        return item;
    }

    private static GoValue slice(FunctionCall call) {
        GoValue whole = GoComparison.plain(call.get(0));
        if (!(whole instanceof GoValue.Seq || (whole instanceof GoValue.Str && call.count() < 4))) {
            throw call.wrongType(0, call.count() < 4 ? "a list or a string" : "a list");
        }
        int capacity = call.count() > 3 ? position(call, 3, length(whole)) : length(whole);
        int to = call.count() > 2 ? position(call, 2, capacity) : capacity;
        int from = call.count() > 1 ? position(call, 1, to) : 0;
        return whole instanceof GoValue.Seq list
                ? TemplateListFunctions.part(call, list, from, to)
                : GoValue.of(((GoValue.Str) whole).bytes().substring(from, to));
    }

    private static int position(FunctionCall call, int argument, int last) {
        if (!(call.get(argument) instanceof GoValue.Int position)) {
            throw call.wrongType(argument, "an integer");
        } else if (position.value() < 0 || position.value() > last) {
            throw new GoValueException("index out of range");
        }
        return (int) position.value();
    }

    private static GoValue println(FunctionCall call) {
        TextBuilder out = call.out();
        for (int i = 0; i < call.count(); i++) {
            ValuePrinter.print(call.get(i), out.add(i > 0 ? " " : ""));
        }
        return out.add('\n').value();
    }
}

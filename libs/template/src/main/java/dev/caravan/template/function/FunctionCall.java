package dev.caravan.template.function;

import dev.caravan.template.format.ValuePrinter;
import dev.caravan.template.syntax.SyntaxTree;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoComparison;
import dev.caravan.template.value.GoMap;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import dev.caravan.template.value.RenderBudget;
import dev.caravan.template.value.TextBuilder;
import java.util.List;

/**
 * A function call holds its arguments, and the context that it runs in. Reading a string or a list pays for one pass
 * over it, so a function pays only for more than that.
 *
 * @param values for a method, the receiver and then the arguments
 */
public record FunctionCall(List<GoValue> values, RenderContext context, Renderer renderer) {
    /** The functions that render reach the evaluator through this interface. */
    public interface Renderer {
        String renderNamed(String template, GoValue dot);

        String renderTree(SyntaxTree tree, TemplateFunctionTable functions);
    }

    int count() {
        return values.size();
    }

    GoValue get(int index) {
        return values.get(index);
    }

    List<GoValue> from(int index) {
        return values.subList(index, values.size());
    }

    RenderBudget budget() {
        return context.budget();
    }

    TextBuilder out() {
        return new TextBuilder(budget());
    }

    String string(int index) {
        return string(get(index), index);
    }

    String string(int index, String otherwise) {
        return index < count() ? string(index) : otherwise;
    }

    /** Returns the string decoded, for work on letters. */
    String text(int index) {
        return ByteStrings.decode(string(index));
    }

    /** Returns any value, as it prints. */
    String printed(int index) {
        return ValuePrinter.text(get(index), budget());
    }

    long integer(int index) {
        return switch (get(index)) {
            case GoValue.Int number -> number.value();
            case GoValue.Real number when number.value() == Math.rint(number.value()) -> (long) number.value();
            default -> throw wrongType(index, "an integer");
        };
    }

    /**
     * Returns the integer clamped to the range of an {@code int}, beyond which every count and position means the same.
     */
    int clampedInt(int index) {
        return Math.clamp(integer(index), -Integer.MAX_VALUE, Integer.MAX_VALUE);
    }

    boolean bool(int index) {
        if (get(index) instanceof GoValue.Bool bool) {
            return bool.truth();
        }
        throw wrongType(index, "a bool");
    }

    List<GoValue> list(int index) {
        List<GoValue> items = switch (get(index)) {
            case GoValue.Seq list -> list.items();
            case GoValue.Nothing _ -> List.of();
            default -> throw wrongType(index, "a list");
        };
        budget().steps(items.size());
        return items;
    }

    List<String> strings(int index) {
        return list(index).stream().map(item -> string(item, index)).toList();
    }

    GoMap map(int index) {
        return switch (get(index)) {
            case GoMap map -> map;
            case GoValue.Nothing _ -> new GoMap();
            default -> throw wrongType(index, "a map");
        };
    }

    /** Returns a list whose items all have the given fields. */
    List<GoValue.Struct> structs(int index, String what, String... fields) {
        return list(index).stream()
                .map(item -> {
                    if (item instanceof GoValue.Struct struct
                            && struct.fields().keySet().containsAll(List.of(fields))) {
                        return struct;
                    }
                    throw wrongType(index, what);
                })
                .toList();
    }

    GoValueException wrongType(int index, String wanted) {
        return wrongType(index, wanted, get(index));
    }

    private String string(GoValue value, int index) {
        if (GoComparison.plain(value) instanceof GoValue.Str string) {
            budget().bytes(string.bytes().length());
            return string.bytes();
        }
        throw wrongType(index, "a string", value);
    }

    private static GoValueException wrongType(int index, String wanted, GoValue found) {
        return new GoValueException("argument " + (index + 1) + " must be " + wanted + ", but "
                + (found instanceof GoValue.Nothing ? "has no value" : "is of type " + found.type()));
    }
}

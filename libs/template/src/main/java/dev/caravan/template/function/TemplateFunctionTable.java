package dev.caravan.template.function;

import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import dev.caravan.template.value.TextBuilder;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** This table holds functions by name, and methods by their receiver's type and their name. */
public final class TemplateFunctionTable {
    static final int ANY = Integer.MAX_VALUE;

    /** @param hidden one for a method, whose receiver comes first and is not counted */
    public record Entry(String name, int hidden, int least, int most, Function<FunctionCall, GoValue> body) {
        public GoValue call(FunctionCall call) {
            int given = call.count() - hidden;
            if (given < least || given > most) {
                String wanted = least == most ? "" + least : most == ANY ? "at least " + least : least + " to " + most;
                throw new GoValueException(
                        "wrong number of arguments for " + name + ": want " + wanted + ", got " + given);
            }
            try {
                return paidFor(body.apply(call), call);
            } catch (GoValueException e) {
                throw e.problem().startsWith(name + ": ") ? e : new GoValueException(name + ": " + e.problem());
            } catch (ArithmeticException | DateTimeException _) {
                throw new GoValueException(name + ": a number is out of range");
            }
        }

        /** A new list has been paid for while it was made, but a string is paid for here. */
        private static GoValue paidFor(GoValue result, FunctionCall call) {
            call.budget().steps(4);
            if (result instanceof GoValue.Str string) {
                TextBuilder.checkLength(string.bytes().length());
                call.budget().bytes(string.bytes().length());
            }
            return result;
        }
    }

    private final Map<String, Entry> functions = new HashMap<>();
    private final Map<String, Map<String, Entry>> methods = new HashMap<>();

    public Set<String> names() {
        return Set.copyOf(functions.keySet());
    }

    public @Nullable Entry function(String name) {
        return functions.get(name);
    }

    public Map<String, Entry> methodsOf(GoValue receiver) {
        return methods.getOrDefault(receiver.type(), Map.of());
    }

    /** @param names one, or several with spaces between */
    void add(String names, int least, int most, Function<FunctionCall, GoValue> body) {
        for (String name : names.split(" ", -1)) {
            if (functions.put(name, new Entry(name, 0, least, most, body)) != null) {
                throw new IllegalStateException(name + " is defined twice");
            }
        }
    }

    void add(String names, int count, Function<FunctionCall, GoValue> body) {
        add(names, count, count, body);
    }

    void string(String names, int count, Function<FunctionCall, String> body) {
        add(names, count, call -> GoValue.of(body.apply(call)));
    }

    void addPredicate(String names, int count, Predicate<FunctionCall> body) {
        add(names, count, call -> GoValue.of(body.test(call)));
    }

    /** Adds a function from one string to another, both decoded. */
    void addDecoded(String names, UnaryOperator<String> body) {
        string(names, 1, call -> ByteStrings.encode(body.apply(call.text(0))));
    }

    void method(String type, String name, int count, Function<FunctionCall, GoValue> body) {
        methods.computeIfAbsent(type, _ -> new HashMap<>()).put(name, new Entry(name, 1, count, count, body));
    }
}

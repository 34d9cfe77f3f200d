package dev.caravan.hcl.function;

import dev.caravan.hcl.value.Value;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** This table holds the functions by name, each with the numbers of arguments that it takes. */
final class HclFunctionTable {
    static final int MANY = Integer.MAX_VALUE;

    /** A function that {@code walks} pays for the whole of its arguments and of its result. */
    record Entry(int least, int most, boolean walks, Function<Arguments, Value> body) {
        String arity() {
            String count = least == most ? "" + least : most == MANY ? "at least " + least : least + " to " + most;
            return count + (count.endsWith("1") ? " argument" : " arguments");
        }
    }

    private final Map<String, Entry> entries = new HashMap<>();

    void add(String name, int count, Function<Arguments, Value> body) {
        add(name, count, count, body);
    }

    void add(String name, int least, int most, Function<Arguments, Value> body) {
        entries.put(name, new Entry(least, most, true, body));
    }

    /** Adds a function that only looks something up, and so may be called in a loop over a large collection. */
    void addLookup(String name, int least, int most, Function<Arguments, Value> body) {
        entries.put(name, new Entry(least, most, false, body));
    }

    void addText(String name, UnaryOperator<String> body) {
        add(name, 1, args -> Value.of(body.apply(args.string(0))));
    }

    Set<String> names() {
        return Collections.unmodifiableSet(entries.keySet());
    }

    Entry get(String name) {
        return Objects.requireNonNull(entries.get(name), name);
    }
}

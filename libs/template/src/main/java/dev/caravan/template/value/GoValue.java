package dev.caravan.template.value;

import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Go value is what a template's pipeline yields. Every string in one is {@link ByteStrings}. */
public sealed interface GoValue
        permits GoValue.Nothing,
                GoValue.Bool,
                GoValue.Int,
                GoValue.Real,
                GoValue.Str,
                GoValue.Time,
                GoValue.Seq,
                GoValue.Struct,
                GoMap {

    /** Returns Go's name for the type, which also selects the methods. */
    String type();

    /** Returns whether {@code if} takes it as true. */
    default boolean truth() {
        return switch (this) {
            case Nothing _ -> false;
            case Bool(boolean truth) -> truth;
            case Int number -> number.value != 0;
            case Real number -> number.value != 0;
            case Str string -> !string.bytes.isEmpty();
            case Seq list -> !list.items.isEmpty();
            case GoMap map -> !map.entries().isEmpty();
            case Time _, Struct _ -> true;
        };
    }

    enum Nothing implements GoValue {
        /** This is a nil within a map or list. Asking it for a field is an error. */
        NIL,
        /** This is no value at all, which is what a pipeline makes of nil. Its fields have no value either. */
        MISSING,
        /** The value depends on a query that has no answer yet. */
        UNKNOWN;

        @Override
        public String type() {
            return "<nil>";
        }
    }

    record Bool(boolean truth) implements GoValue {
        @Override
        public String type() {
            return "bool";
        }
    }

    record Int(long value, String type) implements GoValue {
        public static final String DURATION = "time.Duration";
        public static final String MONTH = "time.Month";
        public static final String WEEKDAY = "time.Weekday";
    }

    record Real(double value) implements GoValue {
        @Override
        public String type() {
            return "float64";
        }
    }

    record Str(String bytes) implements GoValue {
        @Override
        public String type() {
            return "string";
        }
    }

    record Time(ZonedDateTime value) implements GoValue {
        public static final String TYPE = "time.Time";

        @Override
        public String type() {
            return TYPE;
        }
    }

    record Seq(String type, List<GoValue> items) implements GoValue {}

    /**
     * @param fields in the order in which they print
     * @param text what it prints as instead, like a Go type with a {@code String} method
     */
    record Struct(
            String type,
            Map<String, GoValue> fields,
            @Nullable String text) implements GoValue {
        public GoValue field(String name) {
            return fields.getOrDefault(name, Nothing.NIL);
        }
    }

    static GoValue of(boolean truth) {
        return new Bool(truth);
    }

    static GoValue of(String bytes) {
        return new Str(bytes);
    }

    static GoValue ofInt(long value) {
        return new Int(value, "int");
    }

    static GoValue ofInt64(long value) {
        return new Int(value, "int64");
    }

    static GoValue list(List<GoValue> items) {
        return new Seq("[]interface {}", items);
    }

    static GoValue strings(Collection<String> items) {
        return new Seq("[]string", items.stream().map(GoValue::of).toList());
    }
}

package dev.caravan.hcl.value;

import java.math.BigDecimal;
import java.util.List;
import java.util.SortedMap;

/**
 * A value is the immutable result of an HCL expression. The {@code as} methods apply HCL's conversions, and throw
 * {@link ValueException} where there is none.
 */
public sealed interface Value extends ValueConstants
        permits Value.Null, Value.Bool, Value.Num, Value.Str, ListValue, MapValue {

    record Null() implements Value {}

    record Bool(boolean value) implements Value {}

    /** Equal numbers have equal representations: no trailing zeros after the point, and no exponent. */
    record Num(BigDecimal value) implements Value {
        public Num {
            value = HclNumbers.canonical(value);
        }

        @Override
        public long weight() {
            return 32L + value.precision() + value.scale();
        }
    }

    record Str(String value) implements Value {
        public Str {
            ValueWeights.check(ValueWeights.ofText(value.length()), 0);
        }

        @Override
        public long weight() {
            return ValueWeights.ofText(value.length());
        }
    }

    static Value of(String text) {
        return new Str(text);
    }

    static Value of(boolean truth) {
        return truth ? TRUE : FALSE;
    }

    static Value of(long number) {
        return new Num(BigDecimal.valueOf(number));
    }

    static Value of(BigDecimal number) {
        return new Num(number);
    }

    /** The weight is roughly the bytes that this would take were nothing shared, and so the cost of walking it. */
    default long weight() {
        return 16;
    }

    default int depth() {
        return 0;
    }

    default boolean isNull() {
        return this instanceof Null;
    }

    default String asString() {
        return switch (this) {
            case Str(String text) -> text;
            case Num(BigDecimal number) -> number.toPlainString();
            case Bool(boolean truth) -> String.valueOf(truth);
            default -> throw ValueException.required("a string", this);
        };
    }

    default BigDecimal asNumber() {
        return switch (this) {
            case Num(BigDecimal number) -> number;
            case Str(String text) ->
                HclNumbers.parse(text).orElseThrow(() -> ValueException.required("a number", this));
            default -> throw ValueException.required("a number", this);
        };
    }

    default long asLong() {
        BigDecimal number = asNumber();
        if (number.scale() > 0) {
            throw new ValueException("a whole number is required, but this has a fraction");
        }
        try {
            return number.longValueExact();
        } catch (ArithmeticException _) {
            throw new ValueException("the number is too large");
        }
    }

    default int asInt() {
        long number = asLong();
        if (number != (int) number) {
            throw new ValueException("the number is too large");
        }
        return (int) number;
    }

    default boolean asBool() {
        return switch (this) {
            case Bool(boolean truth) -> truth;
            case Str(String text) when text.equals("true") || text.equals("1") -> true;
            case Str(String text) when text.equals("false") || text.equals("0") -> false;
            default -> throw ValueException.required("a bool (true or false)", this);
        };
    }

    /** Returns the items of a list, set or tuple. */
    default List<Value> asList() {
        throw ValueException.required("a list", this);
    }

    /** Returns the entries of a map or object, in the order of their keys. */
    default SortedMap<String, Value> asMap() {
        throw ValueException.required("a map", this);
    }

    /** Says what kind of value this is, for a message. It never gives the content, which may be a secret. */
    default String describe() {
        return switch (this) {
            case Null _ -> "null";
            case Bool _ -> "a bool";
            case Num _ -> "a number";
            case Str _ -> "a string";
            case ListValue seq -> seq.kind() == ListValue.Kind.SET ? "a set" : "a list";
            case MapValue _ -> "a map";
        };
    }
}

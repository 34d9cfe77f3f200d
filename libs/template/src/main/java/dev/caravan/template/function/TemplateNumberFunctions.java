package dev.caravan.template.function;

import static dev.caravan.template.function.TemplateFunctionTable.ANY;

import dev.caravan.template.syntax.GoLiterals;
import dev.caravan.template.value.GoComparison;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.regex.Pattern;

/**
 * These functions do arithmetic. Those of consul-template take numbers only, with the piped one on the left; Sprig's
 * convert whatever they get.
 */
final class TemplateNumberFunctions {
    private static final Pattern FLOAT = Pattern.compile("[-+]?(\\.\\d++|\\d++(\\.\\d*+)?)([eE][-+]?\\d{1,4})?");
    private static final Pattern INTEGER = Pattern.compile("[-+]?\\d{1,30}");

    private TemplateNumberFunctions() {}

    static void addTo(TemplateFunctionTable table) {
        arithmetic(table, "add", Long::sum, Double::sum);
        arithmetic(table, "subtract", (a, b) -> a - b, (a, b) -> a - b);
        arithmetic(table, "multiply", (a, b) -> a * b, (a, b) -> a * b);
        arithmetic(table, "divide", (a, b) -> a / divisor(b), (a, b) -> a / b);
        table.add("modulo", 2, call -> GoValue.ofInt64(call.integer(1) % divisor(call.integer(0))));
        table.add("minimum", 2, call -> call.get(strict(call, 1) < strict(call, 0) ? 1 : 0));
        table.add("maximum", 2, call -> call.get(strict(call, 1) > strict(call, 0) ? 1 : 0));
        table.add("parseInt", 1, call -> GoValue.ofInt64(parseInteger(call.string(0))));
        table.add("parseUint", 1, call -> {
            if (call.string(0).startsWith("-")) {
                throw new GoValueException("the number is negative");
            }
            return new GoValue.Int(parseInteger(call.string(0)), "uint64");
        });
        table.add(
                "parseFloat",
                1,
                call -> new GoValue.Real(
                        call.string(0).isEmpty()
                                ? 0
                                : parseFloat(call.string(0))
                                        .orElseThrow(() -> new GoValueException("this is not a number"))));
        table.addPredicate("parseBool", 1, call -> parseBool(call.string(0)));
        addSprig(table);
    }

    private static void addSprig(TemplateFunctionTable table) {
        table.add("sprig_int", 1, call -> GoValue.ofInt(whole(call.get(0))));
        table.add("sprig_int64", 1, call -> GoValue.ofInt64(whole(call.get(0))));
        table.add("sprig_float64", 1, call -> new GoValue.Real(real(call.get(0))));
        table.add(
                "sprig_atoi",
                1,
                call -> GoValue.ofInt(call.string(0).matches("[-+]?\\d{1,18}") ? Long.parseLong(call.string(0)) : 0));
        table.add(
                "sprig_toDecimal",
                1,
                call -> GoValue.ofInt64(
                        GoLiterals.integer("0o" + call.printed(0)).orElse(0)));
        table.add("sprig_add1", 1, call -> GoValue.ofInt64(whole(call.get(0)) + 1));
        wholes(table, "sprig_add", 0, ANY, Long::sum);
        wholes(table, "sprig_sub", 2, 2, (a, b) -> a - b);
        wholes(table, "sprig_mul", 1, ANY, (a, b) -> a * b);
        wholes(table, "sprig_div", 2, 2, (a, b) -> a / divisor(b));
        wholes(table, "sprig_mod", 2, 2, (a, b) -> a % divisor(b));
        wholes(table, "sprig_max sprig_biggest", 1, ANY, Math::max);
        wholes(table, "sprig_min", 1, ANY, Math::min);
        decimals(table, "sprig_addf", BigDecimal::add);
        decimals(table, "sprig_subf", BigDecimal::subtract);
        decimals(table, "sprig_mulf", BigDecimal::multiply);
        decimals(table, "sprig_divf", (a, b) -> a.divide(b, 16, RoundingMode.HALF_UP));
        decimals(table, "sprig_maxf", BigDecimal::max);
        decimals(table, "sprig_minf", BigDecimal::min);
        table.add("sprig_add1f", 1, call -> new GoValue.Real(real(call.get(0)) + 1));
        table.add("sprig_floor", 1, call -> new GoValue.Real(Math.floor(real(call.get(0)))));
        table.add("sprig_ceil", 1, call -> new GoValue.Real(Math.ceil(real(call.get(0)))));
        table.add("sprig_round", 2, 3, call -> {
            double scale = Math.pow(10, call.clampedInt(1));
            double scaled = real(call.get(0)) * scale;
            boolean up = scaled % 1 >= (call.count() > 2 ? real(call.get(2)) : 0.5);
            return new GoValue.Real((up ? Math.ceil(scaled) : Math.floor(scaled)) / scale);
        });
    }

    /** Parses in base 10. The empty string is zero. */
    static long parseInteger(String text) {
        if (!text.isEmpty() && !INTEGER.matcher(text).matches()) {
            throw new GoValueException("this is not an integer");
        }
        return text.isEmpty() ? 0 : new BigDecimal(text).longValueExact();
    }

    private static OptionalDouble parseFloat(String text) {
        return text.length() <= 400 && FLOAT.matcher(text).matches()
                ? OptionalDouble.of(Double.parseDouble(text))
                : OptionalDouble.empty();
    }

    private static boolean parseBool(String text) {
        boolean truth = List.of("1", "t", "T", "true", "True", "TRUE").contains(text);
        if (!truth && !List.of("", "0", "f", "F", "false", "False", "FALSE").contains(text)) {
            throw new GoValueException("this is neither true nor false");
        }
        return truth;
    }

    private static void arithmetic(
            TemplateFunctionTable table, String name, LongBinaryOperator whole, DoubleBinaryOperator real) {
        table.add(
                name,
                2,
                call -> call.get(1) instanceof GoValue.Int a && call.get(0) instanceof GoValue.Int b
                        ? GoValue.ofInt64(whole.applyAsLong(a.value(), b.value()))
                        : new GoValue.Real(real.applyAsDouble(strict(call, 1), strict(call, 0))));
    }

    private static void wholes(
            TemplateFunctionTable table, String names, int least, int most, LongBinaryOperator operator) {
        table.add(
                names,
                least,
                most,
                call -> GoValue.ofInt64(call.values().stream()
                        .mapToLong(TemplateNumberFunctions::whole)
                        .reduce(operator)
                        .orElse(0)));
    }

    /** Computes in decimals, so that 0.1 and 0.2 make 0.3. */
    private static void decimals(TemplateFunctionTable table, String name, BinaryOperator<BigDecimal> operator) {
        table.add(name, 1, ANY, call -> {
            double result = real(call.get(0));
            for (GoValue next : call.from(1)) {
                call.budget().steps(50);
                result = operator.apply(decimal(result), decimal(real(next))).doubleValue();
            }
            return new GoValue.Real(result);
        });
    }

    private static BigDecimal decimal(double value) {
        if (!Double.isFinite(value)) {
            throw new GoValueException("a number is out of range");
        }
        return BigDecimal.valueOf(value);
    }

    private static long divisor(long value) {
        if (value == 0) {
            throw new GoValueException("division by zero");
        }
        return value;
    }

    private static double strict(FunctionCall call, int index) {
        if (call.get(index) instanceof GoValue.Int || call.get(index) instanceof GoValue.Real) {
            return real(call.get(index));
        }
        throw call.wrongType(index, "a number");
    }

    private static long whole(GoValue value) {
        return switch (GoComparison.plain(value)) {
            case GoValue.Int number -> number.value();
            case GoValue.Str text
            when text.bytes().length() <= 100 ->
                GoLiterals.integer(text.bytes().replaceFirst("\\.0*$", "")).orElse(0);
            case GoValue.Str _ -> 0;
            default -> (long) real(value);
        };
    }

    private static double real(GoValue value) {
        return switch (GoComparison.plain(value)) {
            case GoValue.Int number -> (double) number.value();
            case GoValue.Real number -> number.value();
            case GoValue.Str text -> parseFloat(text.bytes()).orElse(0);
            case GoValue.Bool bool -> bool.truth() ? 1 : 0;
            default -> 0;
        };
    }
}

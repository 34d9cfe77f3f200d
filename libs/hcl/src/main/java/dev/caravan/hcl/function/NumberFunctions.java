package dev.caravan.hcl.function;

import dev.caravan.hcl.diagnostic.HclLimits;
import dev.caravan.hcl.value.HclType;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** These functions work on numbers, and convert between simple types. */
final class NumberFunctions {
    private NumberFunctions() {}

    static void addTo(HclFunctionTable table) {
        table.add("abs", 1, args -> Value.of(args.number(0).abs()));
        table.add("ceil", 1, args -> Value.of(args.number(0).setScale(0, RoundingMode.CEILING)));
        table.add("floor", 1, args -> Value.of(args.number(0).setScale(0, RoundingMode.FLOOR)));
        table.add("signum", 1, args -> Value.of(args.number(0).signum()));
        table.add("max", 1, HclFunctionTable.MANY, args -> Value.of(Collections.max(numbers(args))));
        table.add("min", 1, HclFunctionTable.MANY, args -> Value.of(Collections.min(numbers(args))));
        table.add("log", 2, args -> real(Math.log(real(args, 0)) / Math.log(real(args, 1))));
        table.add("pow", 2, args -> real(Math.pow(real(args, 0), real(args, 1))));
        table.add("parseint", 2, NumberFunctions::parseInt);
        table.add("sum", 1, NumberFunctions::sum);
        table.add("tostring", 1, args -> args.as(0, HclType.STRING::convert));
        table.add("tonumber", 1, args -> args.as(0, HclType.NUMBER::convert));
        table.add("tobool", 1, args -> args.as(0, HclType.BOOL::convert));
    }

    private static List<BigDecimal> numbers(Arguments args) {
        return IntStream.range(0, args.count()).mapToObj(args::number).toList();
    }

    private static double real(Arguments args, int index) {
        return args.number(index).doubleValue();
    }

    private static Value real(double result) {
        if (!Double.isFinite(result)) {
            throw new ValueException("the result is not a finite number");
        }
        return Value.of(BigDecimal.valueOf(result));
    }

    private static Value parseInt(Arguments args) {
        String digits = args.string(0);
        int base = args.integer(1);
        if (base < 2 || base > 62) {
            throw args.invalid(1, "the base must be from 2 to 62");
        }
        boolean negative = digits.startsWith("-");
        String bare = negative || digits.startsWith("+") ? digits.substring(1) : digits;
        if (bare.isEmpty() || bare.length() > 4 * HclLimits.DIGITS) {
            throw args.invalid(0, "this is not a whole number in base " + base);
        }
        args.steps(4L * bare.length());
        BigInteger number = BigInteger.ZERO;
        for (int i = 0; i < bare.length(); i++) {
            char c = bare.charAt(i);
            int digit = c < 128 ? Character.digit(c, 36) : -1;
            digit += base > 36 && c >= 'A' && c <= 'Z' ? 26 : 0;
            if (digit < 0 || digit >= base) {
                throw args.invalid(0, "this is not a whole number in base " + base);
            }
            number = number.multiply(BigInteger.valueOf(base)).add(BigInteger.valueOf(digit));
        }
        return Value.of(new BigDecimal(negative ? number.negate() : number));
    }

    private static Value sum(Arguments args) {
        return args.as(
                0,
                list -> Value.of(list.asList().stream()
                        .map(Value::asNumber)
                        .reduce(BigDecimal::add)
                        .orElseThrow(() -> new ValueException("the list is empty"))));
    }
}

package dev.caravan.hcl.function;

import dev.caravan.hcl.go.GoDecimals;
import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import dev.caravan.hcl.value.ValueWeights;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** This class is the printf of {@code format} and {@code formatlist}. */
final class HclPrintf {
    private static final Pattern VERB =
            Pattern.compile("%([-+# 0]{0,5})(\\d{1,6})?(?:\\.(\\d{0,3}))?(?:\\[(\\d{1,6})])?([a-zA-Z%])");

    /** A precision of -1 means none. */
    private record Verb(String flags, int width, int precision, char letter) {
        boolean has(char flag) {
            return flags.indexOf(flag) >= 0;
        }
    }

    private HclPrintf() {}

    static String apply(Arguments args, List<Value> values) {
        String format = args.string(0);
        args.budget().spendOnText(format.length());
        Matcher matcher = VERB.matcher(format);
        var out = new StringBuilder();
        int position = 0;
        int next = 0;
        int used = 0;
        for (int at = format.indexOf('%'); at >= 0; at = format.indexOf('%', position)) {
            if (!matcher.region(at, format.length()).lookingAt()) {
                throw args.invalid(0, "the \"%\" at offset " + at + " starts no verb; write %% for a percent sign");
            }
            args.steps(10);
            out.append(format, position, at);
            position = matcher.end();
            Verb verb = verb(matcher);
            if (verb.letter() == '%') {
                out.append('%');
                continue;
            }
            next = matcher.group(4) == null ? next + 1 : Integer.parseInt(matcher.group(4));
            if (next < 1 || next > values.size()) {
                throw new ValueException("there is no value for " + matcher.group());
            }
            used = Math.max(used, next);
            out.append(field(verb, values.get(next - 1), matcher.group(), args));
            ValueWeights.check(ValueWeights.ofText(out.length()), 0);
        }
        if (used < values.size()) {
            throw new ValueException("the format uses " + used + " of the " + values.size() + " values");
        }
        return out.append(format, position, format.length()).toString();
    }

    /** Lists are walked together, and other values repeated. */
    static Value list(Arguments args) {
        List<Value> values = args.values().subList(1, args.count());
        Set<Integer> lengths = values.stream()
                .filter(ListValue.class::isInstance)
                .map(value -> value.asList().size())
                .collect(Collectors.toSet());
        if (lengths.size() > 1) {
            throw new ValueException("the lists must have the same length");
        }
        return Arguments.listOf(IntStream.range(
                        0, lengths.isEmpty() ? 1 : lengths.iterator().next())
                .mapToObj(i -> {
                    args.steps(values.size());
                    return apply(
                            args,
                            values.stream()
                                    .map(v ->
                                            v instanceof ListValue ? v.asList().get(i) : v)
                                    .toList());
                })
                .toList());
    }

    private static Verb verb(Matcher matcher) {
        int width = matcher.group(2) == null ? 0 : Integer.parseInt(matcher.group(2));
        int precision = matcher.group(3) == null ? -1 : Integer.parseInt("0" + matcher.group(3));
        return new Verb(matcher.group(1), width, precision, matcher.group(5).charAt(0));
    }

    private static String field(Verb verb, Value value, String written, Arguments args) {
        args.budget().spend(value.weight() + ValueWeights.ofText(verb.width()));
        try {
            return switch (verb.letter()) {
                case 'v' -> padded(verb, "", natural(verb, value, args));
                case 't' -> padded(verb, "", String.valueOf(value.asBool()));
                case 's' -> padded(verb, "", truncated(verb, value, args));
                case 'q' -> padded(verb, "", HclJsonWriter.of(Value.of(truncated(verb, value, args))));
                case 'd', 'b', 'o', 'x', 'X', 'e', 'E', 'f', 'g', 'G' -> number(verb, value.asNumber(), args);
                default -> throw new ValueException("there is no such verb");
            };
        } catch (ValueException e) {
            throw e.within(written);
        }
    }

    private static String natural(Verb verb, Value value, Arguments args) {
        if (!verb.has('#') && value instanceof Value.Num) {
            return number(new Verb("", 0, -1, 'g'), value.asNumber(), args);
        }
        return !verb.has('#') && value instanceof Value.Str ? value.asString() : HclJsonWriter.of(value);
    }

    private static String truncated(Verb verb, Value value, Arguments args) {
        if (verb.precision() <= 0) {
            return value.asString();
        }
        List<String> characters = StringFunctions.characters(args, value.asString());
        return String.join("", characters.subList(0, Math.min(verb.precision(), characters.size())));
    }

    private static String number(Verb verb, BigDecimal number, Arguments args) {
        args.steps(10L + number.precision() + verb.precision());
        BigDecimal size = number.abs();
        int precision = verb.precision() < 0 ? 6 : verb.precision();
        String digits = switch (Character.toLowerCase(verb.letter())) {
            case 'd' -> whole(verb, size, 10, "");
            case 'b' -> whole(verb, size, 2, "0b");
            case 'o' -> whole(verb, size, 8, "0");
            case 'x' -> whole(verb, size, 16, "0x");
            case 'f' -> size.setScale(precision, RoundingMode.HALF_EVEN).toPlainString();
            case 'e' -> GoDecimals.scientific(size, precision);
            default -> GoDecimals.general(size, verb.precision());
        };
        String sign = number.signum() < 0 ? "-" : verb.has('+') ? "+" : verb.has(' ') ? " " : "";
        return padded(verb, sign, Character.isUpperCase(verb.letter()) ? digits.toUpperCase(Locale.ROOT) : digits);
    }

    private static String whole(Verb verb, BigDecimal size, int base, String prefix) {
        if (size.scale() > 0) {
            throw new ValueException("a whole number is required");
        }
        String digits = size.toBigInteger().toString(base);
        return (verb.has('#') ? prefix : "") + "0".repeat(Math.max(0, verb.precision() - digits.length())) + digits;
    }

    private static String padded(Verb verb, String sign, String text) {
        int missing = Math.max(0, verb.width() - sign.length() - text.codePointCount(0, text.length()));
        if (verb.has('-')) {
            return sign + text + " ".repeat(missing);
        }
        return verb.has('0') ? sign + "0".repeat(missing) + text : " ".repeat(missing) + sign + text;
    }
}

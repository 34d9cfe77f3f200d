package dev.caravan.hcl.function;

import dev.caravan.hcl.diagnostic.Diagnostic;
import dev.caravan.hcl.go.GoDuration;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** These functions work on RFC 3339 timestamps. */
final class TimeFunctions {

    /** This maps HCL's letters for the parts of a date to Java's. */
    private static final Map<String, String> FIELDS = Stream.of(
                    "YYYY=uuuu YY=uu MMMM=MMMM MMM=MMM MM=MM M=M DD=dd D=d EEEE=EEEE EEE=EEE hh=HH h=H HH=hh H=h",
                    "AA=a aa=a mm=mm m=m ss=ss s=s ZZZZZ=xxx ZZZZ=xx ZZZ=xx Z=XXX")
            .flatMap(line -> Stream.of(line.split(" ")))
            .collect(Collectors.toMap(
                    pair -> pair.substring(0, pair.indexOf('=')), pair -> pair.substring(pair.indexOf('=') + 1)));

    private TimeFunctions() {}

    static void addTo(HclFunctionTable table) {
        table.add("formatdate", 2, TimeFunctions::formatDate);
        table.add("timeadd", 2, TimeFunctions::add);
        table.add(
                "timestamp",
                0,
                _ -> Value.of(Instant.now().truncatedTo(ChronoUnit.SECONDS).toString()));
    }

    private static OffsetDateTime time(Arguments args, int index) {
        args.steps(100);
        try {
            return OffsetDateTime.parse(args.string(index));
        } catch (DateTimeException _) {
            throw args.invalid(index, "this is not an RFC 3339 timestamp, such as 2030-01-31T08:00:00Z");
        }
    }

    private static Value add(Arguments args) {
        OffsetDateTime time = time(args, 0);
        Duration span = GoDuration.parse(args.string(1))
                .orElseThrow(() -> args.invalid(1, "this is not a duration, such as 1h30m"));
        try {
            OffsetDateTime sum = time.plus(span);
            return Value.of(DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ssXXX", Locale.US)
                    .format(sum));
        } catch (DateTimeException | ArithmeticException _) {
            throw new ValueException("the result is out of range");
        }
    }

    private static Value formatDate(Arguments args) {
        String format = args.string(0);
        OffsetDateTime time = time(args, 1);
        args.steps(20L * format.length());
        var out = new StringBuilder();
        boolean quoted = false;
        int i = 0;
        while (i < format.length()) {
            char c = format.charAt(i);
            int end = i + 1;
            if (format.startsWith("''", i)) {
                out.append('\'');
                end++;
            } else if (c == '\'') {
                quoted = !quoted;
            } else if (quoted || c >= 128 || !Character.isLetter(c)) {
                out.append(c);
            } else {
                while (end < format.length() && format.charAt(end) == c) {
                    end++;
                }
                out.append(field(format.substring(i, end), time));
            }
            i = end;
        }
        if (quoted) {
            throw args.invalid(0, "a quote in the format is not closed");
        }
        return Value.of(out.toString());
    }

    private static String field(String letters, OffsetDateTime time) {
        String pattern = FIELDS.get(letters);
        if (pattern == null) {
            throw new ValueException(
                    Diagnostic.quote(letters) + " is no part of a date; put plain text in single quotes");
        }
        if (letters.equals("ZZZ") && time.getOffset().getTotalSeconds() == 0) {
            return "UTC";
        }
        String text = DateTimeFormatter.ofPattern(pattern, Locale.US).format(time);
        return letters.equals("aa") ? text.toLowerCase(Locale.ROOT) : text;
    }
}

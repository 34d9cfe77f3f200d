package dev.caravan.hcl.go;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;

/** This class reads durations such as {@code 1h30m}, {@code -1.5s} and {@code 250ms}, of up to 292 years. */
public final class GoDuration {
    private static final int LONGEST = 100;
    private static final long SECOND = 1_000_000_000L;

    private GoDuration() {}

    public static Optional<Duration> parse(String text) {
        boolean negative = text.startsWith("-");
        String rest = negative || text.startsWith("+") ? text.substring(1) : text;
        if (rest.equals("0")) {
            return Optional.of(Duration.ZERO);
        } else if (rest.isEmpty() || rest.length() > LONGEST) {
            return Optional.empty();
        }
        try {
            long nanos = 0;
            for (int at = 0; at < rest.length(); ) {
                int unitStart = skip(rest, at, true);
                int end = skip(rest, unitStart, false);
                var amount = new BigDecimal(rest.substring(at, unitStart));
                var unit = BigDecimal.valueOf(nanosIn(rest.substring(unitStart, end)));
                nanos = Math.addExact(
                        nanos, amount.multiply(unit).toBigInteger().longValueExact());
                at = end;
            }
            return Optional.of(Duration.ofNanos(negative ? -nanos : nanos));
        } catch (IllegalArgumentException | ArithmeticException _) {
            return Optional.empty();
        }
    }

    private static int skip(String text, int from, boolean numeric) {
        int at = from;
        while (at < text.length() && ("0123456789.".indexOf(text.charAt(at)) >= 0) == numeric) {
            at++;
        }
        return at;
    }

    private static long nanosIn(String unit) {
        return switch (unit) {
            case "ns" -> 1;
            case "us", "\u00b5s", "\u03bcs" -> 1_000;
            case "ms" -> 1_000_000;
            case "s" -> SECOND;
            case "m" -> 60 * SECOND;
            case "h" -> 3_600 * SECOND;
            default -> throw new IllegalArgumentException("unknown unit");
        };
    }
}

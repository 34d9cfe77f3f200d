package dev.caravan.template.format;

import dev.caravan.hcl.go.GoDuration;
import dev.caravan.template.value.ByteStrings;
import dev.caravan.template.value.GoValueException;
import java.math.BigDecimal;

/** This class reads and writes Go's durations, such as {@code 1h30m}, as nanoseconds. */
public final class DurationText {
    private static final long SECOND = 1_000_000_000L;
    private static final String MICROS = ByteStrings.encode("µs");

    private DurationText() {}

    public static long parse(String bytes) {
        return GoDuration.parse(ByteStrings.decode(bytes))
                .orElseThrow(() -> new GoValueException("this is not a duration, such as 1h30m"))
                .toNanos();
    }

    static String format(long signed) {
        String sign = signed < 0 ? "-" : "";
        long nanos = signed == Long.MIN_VALUE ? Long.MAX_VALUE : Math.abs(signed);
        if (nanos == 0) {
            return "0s";
        } else if (nanos < 1_000) {
            return sign + nanos + "ns";
        } else if (nanos < SECOND) {
            return sign + (nanos < 1_000_000 ? decimal(nanos, 3) + MICROS : decimal(nanos, 6) + "ms");
        }
        long minutes = nanos / (60 * SECOND);
        return sign
                + (minutes >= 60 ? minutes / 60 + "h" : "")
                + (minutes > 0 ? minutes % 60 + "m" : "")
                + decimal(nanos % (60 * SECOND), 9) + "s";
    }

    private static String decimal(long value, int scale) {
        return BigDecimal.valueOf(value, scale).stripTrailingZeros().toPlainString();
    }
}

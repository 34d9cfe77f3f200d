package dev.caravan.jobspec.schema;

import dev.caravan.hcl.go.GoDuration;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;

/** This class reads and writes durations as job files spell them: {@code 1h30m}, {@code 1.5s}, {@code 250ms}. */
public final class Durations {

    private static final long SECOND = 1_000_000_000L;

    private Durations() {}

    public static Optional<Duration> parse(String text) {
        return GoDuration.parse(text);
    }

    public static String format(Duration duration) {
        if (duration.isZero()) {
            return "0s";
        }
        Duration size = duration.abs();
        var text = new StringBuilder(duration.isNegative() ? "-" : "");
        if (size.toHours() > 0) {
            text.append(size.toHours()).append('h');
        }
        if (size.toMinutesPart() > 0) {
            text.append(size.toMinutesPart()).append('m');
        }
        long nanos = size.toSecondsPart() * SECOND + size.toNanosPart();
        if (nanos > 0) {
            text.append(BigDecimal.valueOf(nanos, 9).stripTrailingZeros().toPlainString())
                    .append('s');
        }
        return text.toString();
    }
}

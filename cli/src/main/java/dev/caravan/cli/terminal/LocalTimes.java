package dev.caravan.cli.terminal;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;

/** This class formats times for display, in the local zone. */
public final class LocalTimes {
    private LocalTimes() {}

    /** The API counts nanoseconds since 1970. */
    public static String full(long nanos) {
        return full(Instant.EPOCH.plusNanos(nanos));
    }

    public static String full(Instant instant) {
        return format("uuuu-MM-dd HH:mm:ss", instant);
    }

    public static String clock(Instant instant) {
        return format("HH:mm:ss", instant);
    }

    private static String format(String pattern, Instant instant) {
        return DateTimeFormatter.ofPattern(pattern).format(instant.atZone(ZoneId.systemDefault()));
    }
}

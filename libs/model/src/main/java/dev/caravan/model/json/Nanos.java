package dev.caravan.model.json;

import java.time.Duration;
import java.time.Instant;

/** This class converts instants to and from nanoseconds since 1970, as Nomad writes some. */
public final class Nanos {
    private Nanos() {}

    public static long of(Instant instant) {
        return Duration.between(Instant.EPOCH, instant).toNanos();
    }

    public static Instant toInstant(long nanos) {
        return Instant.EPOCH.plusNanos(nanos);
    }
}

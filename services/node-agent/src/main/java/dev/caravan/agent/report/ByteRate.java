package dev.caravan.agent.report;

import java.util.concurrent.TimeUnit;

/**
 * A byte rate is a token bucket that may go into debt, so that a message of any size passes and those after it wait.
 * Times are nanoseconds from 0.
 */
final class ByteRate {
    private final long bytesASecond;
    private final long burstNanos;
    private long paidOffAt;

    ByteRate(long bytesASecond, long burstBytes) {
        this.bytesASecond = bytesASecond;
        burstNanos = TimeUnit.SECONDS.toNanos(burstBytes) / bytesASecond;
    }

    long openAt() {
        return paidOffAt - burstNanos;
    }

    boolean isUnused(long now) {
        return paidOffAt <= now;
    }

    void spend(long bytes, long now) {
        paidOffAt = Math.max(paidOffAt, now) + TimeUnit.SECONDS.toNanos(bytes) / bytesASecond;
    }
}

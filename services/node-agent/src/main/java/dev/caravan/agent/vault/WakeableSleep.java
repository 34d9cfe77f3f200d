package dev.caravan.agent.vault;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A wakeable sleep is one that another thread can cut short. A wake that comes before the sleep is not lost. */
final class WakeableSleep {
    /** A machine that is suspended stops the timer, though not Vault's clock. */
    private static final long LONGEST_MILLIS = Duration.ofMinutes(1).toMillis();

    private final Semaphore wakes = new Semaphore(0);

    void wake() {
        wakes.release();
    }

    /** The sleep may end early, so the caller looks again at what it waits for. */
    void sleepUntil(Instant end) throws InterruptedException {
        long millis = Math.min(Duration.between(Instant.now(), end).toMillis() + 1, LONGEST_MILLIS);
        if (wakes.tryAcquire(millis, TimeUnit.MILLISECONDS)) {
            wakes.drainPermits();
        }
    }
}

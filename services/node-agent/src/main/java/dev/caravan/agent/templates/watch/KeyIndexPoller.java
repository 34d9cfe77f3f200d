package dev.caravan.agent.templates.watch;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The key index poller wakes the watches of keys that have no connection of their own when any key has changed. A quiet
 * Consul is thus asked one question for all of them.
 */
final class KeyIndexPoller {
    private static final Duration INTERVAL = Duration.ofMillis(400);
    private static final String ANY_KEY = "/v1/kv/?keys=true&separator=%2F";
    private static final long UNKNOWN = -1;

    private final ReentrantLock lock = new ReentrantLock();
    private final BlockingQueryClient consul;
    private final BlockingQueryClient.Credential credential;
    private long index = UNKNOWN;
    private long readAt = System.nanoTime() - INTERVAL.toNanos();

    KeyIndexPoller(BlockingQueryClient consul, BlockingQueryClient.Credential credential) {
        this.consul = consul;
        this.credential = credential;
    }

    /** Each watch needs a pacer of its own. */
    QueryWatch.Pacer pacer() {
        return new QueryWatch.Pacer() {
            private long seen = UNKNOWN;

            @Override
            public void awaitNextRead() throws InterruptedException {
                long before = seen;
                do {
                    // All watches wake together, so that the shared answer is fresh for each.
                    Thread.sleep(INTERVAL.minusNanos(Math.floorMod(System.nanoTime(), INTERVAL.toNanos())));
                    seen = index();
                } while (seen == before
                        && seen != UNKNOWN
                        && consul.blockingPermits().availablePermits() == 0);
            }
        };
    }

    private long index() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            if (System.nanoTime() - readAt >= INTERVAL.toNanos() / 2) {
                index = read();
                readAt = System.nanoTime();
            }
            return index;
        } finally {
            lock.unlock();
        }
    }

    private long read() throws InterruptedException {
        try {
            return consul.read(ANY_KEY, credential).index();
        } catch (IOException _) {
            // Each watch then asks for itself, and reports what it meets.
            return UNKNOWN;
        }
    }
}

package dev.caravan.agent.templates.watch;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Keyed permits give each key the same few permits, in the order of asking. An unused key costs nothing. */
final class KeyedPermits {
    private final class Lane {
        final Semaphore permits = new Semaphore(each, true);
        int users;
    }

    private final Map<Object, Lane> lanes = new HashMap<>();
    private final int each;

    KeyedPermits(int each) {
        this.each = each;
    }

    boolean tryAcquire(Object key, Duration patience) throws InterruptedException {
        Lane lane = enter(key);
        boolean acquired = false;
        try {
            acquired = lane.permits.tryAcquire(patience.toNanos(), TimeUnit.NANOSECONDS);
            return acquired;
        } finally {
            if (!acquired) {
                leave(key);
            }
        }
    }

    void release(Object key) {
        leave(key).permits.release();
    }

    /** Returns how many hold a permit of this key, or wait for one. */
    synchronized int users(Object key) {
        Lane lane = lanes.get(key);
        return lane == null ? 0 : lane.users;
    }

    private synchronized Lane enter(Object key) {
        Lane lane = lanes.computeIfAbsent(key, _ -> new Lane());
        lane.users++;
        return lane;
    }

    private synchronized Lane leave(Object key) {
        Lane lane = Objects.requireNonNull(lanes.get(key));
        if (--lane.users == 0) {
            lanes.remove(key);
        }
        return lane;
    }
}

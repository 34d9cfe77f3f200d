package dev.caravan.api.plumbing.http;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Counts the requests in progress. Those that only wait have a limit of their own, so they never keep a write out. */
public final class Load {
    static final long MAX_BODY_BYTES = 256L << 20;

    private final int maxWaiting;
    private final int maxActive;
    private int waiting;
    private int active;
    private long bodyBytes;

    public Load(int maxWaiting, int maxActive) {
        this.maxWaiting = maxWaiting;
        this.maxActive = maxActive;
    }

    /** Empty if there is no room. Otherwise what gives the room back, which may be run more than once. */
    public synchronized Optional<Runnable> enter(boolean waits, long bytes) {
        if ((waits ? waiting >= maxWaiting : active >= maxActive) || bodyBytes + bytes > MAX_BODY_BYTES) {
            return Optional.empty();
        }
        count(waits, 1, bytes);
        var left = new AtomicBoolean();
        return Optional.of(() -> {
            if (!left.getAndSet(true)) {
                count(waits, -1, -bytes);
            }
        });
    }

    private synchronized void count(boolean waits, int requests, long bytes) {
        if (waits) {
            waiting += requests;
        } else {
            active += requests;
        }
        bodyBytes += bytes;
    }
}

package dev.caravan.agent.mesh;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Proxy admission lets proxies start a few at a time, and only as many as Consul has connections for. */
final class ProxyAdmission {
    /** A proxy that stalls, or whose image is slow to come, holds up the next for no longer than this. */
    private static final Duration LONGEST_HOLD = Duration.ofSeconds(3);

    private final Semaphore permits;
    private final Map<Object, Integer> reserved = new HashMap<>();

    ProxyAdmission(int startsAtOnce) {
        permits = new Semaphore(startsAtOnce, true);
    }

    /** Waits for a turn, which the caller ends by completing it. */
    CompletableFuture<Boolean> awaitStartPermit() throws InterruptedException {
        permits.acquire();
        var permit = new CompletableFuture<Boolean>()
                .completeOnTimeout(false, LONGEST_HOLD.toMillis(), TimeUnit.MILLISECONDS);
        var _ = permit.thenRun(permits::release);
        return permit;
    }

    /** Returns false if that would make more than {@code limit} in all. A holder's second call changes nothing. */
    synchronized boolean reserve(Object holder, int connections, int limit) {
        if (connections == 0 || reserved.containsKey(holder)) {
            return true;
        }
        if (reserved.values().stream().mapToLong(Integer::longValue).sum() + connections > limit) {
            return false;
        }
        reserved.put(holder, connections);
        return true;
    }

    synchronized void release(Object holder) {
        reserved.remove(holder);
    }
}

package dev.caravan.api.plumbing.limits;

import java.util.HashMap;
import java.util.Map;

/**
 * A fair quota lets a lone caller use a whole limit, and still has room for the next caller.
 *
 * <p>There is a quarter more room than the limit, and a caller may hold four times what it leaves free. With a limit of
 * 20,000, a first greedy caller gets 20,000, a second 4,000 and a third 800.
 */
public final class FairQuota {
    private final long limit;
    private final Map<String, Long> held = new HashMap<>();
    private long total;

    public FairQuota(long limit) {
        this.limit = limit;
    }

    public synchronized boolean take(String caller, long amount) {
        if (amount > 0 && held.getOrDefault(caller, 0L) + amount + 4 * (total + amount) > 5 * limit) {
            return false;
        }
        add(caller, amount);
        return true;
    }

    public synchronized void release(String caller, long amount) {
        add(caller, -amount);
    }

    public synchronized boolean isUnused() {
        return total == 0;
    }

    /** The new holder may end up over its share, since nothing more is in use than before. */
    synchronized void transfer(String from, String to, long amount) {
        add(from, -amount);
        add(to, amount);
    }

    private void add(String caller, long amount) {
        total += amount;
        if (held.merge(caller, amount, Long::sum) == 0) {
            held.remove(caller);
        }
    }
}

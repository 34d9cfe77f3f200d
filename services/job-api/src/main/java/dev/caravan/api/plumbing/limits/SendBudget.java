package dev.caravan.api.plumbing.limits;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;

/** The send budget bounds the memory that is kept for readers. What several of them share is counted once. */
public final class SendBudget {
    private static final class Charge {
        final Map<String, Integer> readers = new HashMap<>();
        final long bytes;
        String payer;

        Charge(String payer, long bytes) {
            this.payer = payer;
            this.bytes = bytes;
        }
    }

    private final IdentityHashMap<Object, Charge> charges = new IdentityHashMap<>();
    private final FairQuota quota;

    public SendBudget(long bytes) {
        quota = new FairQuota(bytes);
    }

    /** Gives nothing if there is no room, and otherwise what frees the room, which must be run once. */
    public synchronized Optional<Runnable> hold(String caller, Object content, long bytes) {
        if (!charges.containsKey(content) && !quota.take(caller, bytes)) {
            return Optional.empty();
        }
        Charge charge = charges.computeIfAbsent(content, _ -> new Charge(caller, bytes));
        charge.readers.merge(caller, 1, Integer::sum);
        return Optional.of(() -> release(caller, content, charge));
    }

    private synchronized void release(String caller, Object content, Charge charge) {
        charge.readers.computeIfPresent(caller, (_, count) -> count == 1 ? null : count - 1);
        if (charge.readers.isEmpty()) {
            charges.remove(content);
            quota.release(charge.payer, charge.bytes);
        } else if (!charge.readers.containsKey(charge.payer)) {
            // A quick reader must not go on paying for what a slow one keeps.
            String next = charge.readers.keySet().iterator().next();
            quota.transfer(charge.payer, next, charge.bytes);
            charge.payer = next;
        }
    }
}

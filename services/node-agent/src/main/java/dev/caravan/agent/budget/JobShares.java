package dev.caravan.agent.budget;

import dev.caravan.model.id.JobKey;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Job shares divide some of the agent's heap among jobs.
 *
 * <p>A job may keep no more than it leaves free. Of 48 MiB, one greedy job thus gets 24, a second 12 and a third 6, and
 * jobs of 3 MiB each are refused while a smaller one still fits.
 */
public final class JobShares {
    private final HeldBytes all = new HeldBytes();
    private final Map<JobKey, HeldBytes> jobs = new HashMap<>();
    private final long limit;
    private final String what;

    /** @param what of a job's is kept, such as "tasks" */
    public JobShares(long limit, String what) {
        this.limit = limit;
        this.what = what;
    }

    /** Adds an object and removes the one that it replaces, or does neither. */
    public synchronized void replace(JobKey job, @Nullable Object old, long oldBytes, Object object, long bytes)
            throws OverBudget {
        long before = all.total();
        long ownBefore = jobs.computeIfAbsent(job, _ -> new HeldBytes()).total();
        HeldBytes own = add(job, object, bytes);
        if (old != null) {
            remove(job, old);
        }
        long wanted = own.total();
        long others = all.total() - wanted;
        if ((wanted > ownBefore || all.total() > before) && wanted > limit - all.total()) {
            if (old != null) {
                add(job, old, oldBytes);
            }
            remove(job, object);
            throw new OverBudget(("the job's %s would keep %d KiB in this node's agent, and the job's limit there is"
                            + " %d KiB: half of what other jobs leave of %d MiB")
                    .formatted(what, wanted >> 10, Math.max(0, limit - others) >> 11, limit >> 20));
        }
    }

    public synchronized void remove(JobKey job, Object object) {
        HeldBytes own = Objects.requireNonNull(jobs.get(job));
        own.remove(object);
        all.remove(object);
        if (own.isEmpty()) {
            jobs.remove(job);
        }
    }

    /** Adds an object that is there already, even past the limit. */
    public synchronized void adopt(JobKey job, Object object, long bytes) {
        add(job, object, bytes);
    }

    private HeldBytes add(JobKey job, Object object, long bytes) {
        HeldBytes own = jobs.computeIfAbsent(job, _ -> new HeldBytes());
        own.add(object, bytes);
        all.add(object, bytes);
        return own;
    }
}

package dev.caravan.agent.budget;

import dev.caravan.model.id.JobKey;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The node budget bounds what all tasks keep in the agent's heap, and how much work they do in it at once.
 *
 * <p>A job may keep no more than it leaves free. Of 48 MiB, one greedy job thus gets 24, a second 12 and a third 6, and
 * jobs of 3 MiB each are refused while a smaller one still fits.
 */
public final class NodeBudget {
    static final long KEPT_BYTES = 48 << 20;

    final WorkSlots smallWork = new WorkSlots(4, 2);
    final WorkSlots largeWork = new WorkSlots(1, 1);
    final WorkSlots unpacking = new WorkSlots(4, 1);
    /** Downloads have no limit in all, since one job's silent server would then hold up the others. */
    final WorkSlots downloads = new WorkSlots(Integer.MAX_VALUE, 8);

    private final HeldBytes all = new HeldBytes();
    private final Map<JobKey, HeldBytes> jobs = new HashMap<>();

    public TaskBudget forTask(JobKey job) {
        return new TaskBudget(this, job);
    }

    /** Adds an object and removes the one that it replaces, or does neither. */
    synchronized void replace(JobKey job, @Nullable Object old, long oldBytes, Object object, long bytes)
            throws OverBudget {
        long before = all.total();
        long ownBefore = jobs.computeIfAbsent(job, _ -> new HeldBytes()).total();
        HeldBytes own = add(job, object, bytes);
        if (old != null) {
            remove(job, old);
        }
        long wanted = own.total();
        long others = all.total() - wanted;
        if ((wanted > ownBefore || all.total() > before) && wanted > KEPT_BYTES - all.total()) {
            if (old != null) {
                add(job, old, oldBytes);
            }
            remove(job, object);
            throw new OverBudget(("the job's tasks would keep %d KiB in this node's agent, and the job's limit there is"
                            + " %d KiB: half of what other jobs leave of %d MiB")
                    .formatted(wanted >> 10, Math.max(0, KEPT_BYTES - others) >> 11, KEPT_BYTES >> 20));
        }
    }

    synchronized void remove(JobKey job, Object object) {
        HeldBytes own = Objects.requireNonNull(jobs.get(job));
        own.remove(object);
        all.remove(object);
        if (own.isEmpty()) {
            jobs.remove(job);
        }
    }

    private HeldBytes add(JobKey job, Object object, long bytes) {
        HeldBytes own = jobs.computeIfAbsent(job, _ -> new HeldBytes());
        own.add(object, bytes);
        all.add(object, bytes);
        return own;
    }
}

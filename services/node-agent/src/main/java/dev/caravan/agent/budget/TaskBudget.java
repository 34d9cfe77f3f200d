package dev.caravan.agent.budget;

import dev.caravan.model.id.JobKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A task budget is one task's part of the node budget. All features draw on it, from any thread. */
public final class TaskBudget {
    /** Work that needs at most this much heap does not wait behind larger work. */
    public static final long SMALL_WORK_BYTES = 4 << 20;

    private static final long KEPT_BYTES = 20 << 20;

    private record Kept(Object object, long bytes) {}

    private final Map<Object, Kept> kept = new HashMap<>();
    private final NodeBudget node;
    private final JobKey job;
    private long total;
    private boolean closed;

    TaskBudget(NodeBudget node, JobKey job) {
        this.node = node;
        this.job = job;
    }

    /** Pays for something of the task's own, in place of what was kept under that key. A refusal changes nothing. */
    public void keep(Object key, long bytes) throws OverBudget {
        keepShared(key, new Object(), bytes);
    }

    /** As {@link #keep}, for an object that other tasks may hold too. The job and the node pay for it once. */
    public synchronized void keepShared(Object key, Object object, long bytes) throws OverBudget {
        if (closed) {
            return;
        }
        Kept old = kept.get(key);
        long oldBytes = old == null ? 0 : old.bytes();
        if (total - oldBytes + bytes > KEPT_BYTES) {
            throw new OverBudget("the task's templates, their data, its secrets and its variables pass the limit of "
                    + (KEPT_BYTES >> 20) + " MiB that one task may keep in the agent");
        }
        node.kept.replace(job, old == null ? null : old.object(), oldBytes, object, bytes);
        kept.put(key, new Kept(object, bytes));
        total += bytes - oldBytes;
    }

    public synchronized void release(Object key) {
        Kept old = kept.remove(key);
        if (old != null) {
            node.kept.remove(job, old.object());
            total -= old.bytes();
        }
    }

    /** Gives everything back, when the task has died. */
    public synchronized void close() {
        closed = true;
        List.copyOf(kept.keySet()).forEach(this::release);
    }

    /** Waits for the right to use so much heap. The caller must not hold another such slot. */
    public WorkSlot awaitWork(long bytes) throws InterruptedException {
        return (bytes <= SMALL_WORK_BYTES ? node.smallWork : node.largeWork).take(job);
    }

    /** As {@link #awaitWork}, for unpacking, which can last too long to share the slots of small work. */
    public WorkSlot awaitUnpacking(long bytes) throws InterruptedException {
        return (bytes <= SMALL_WORK_BYTES ? node.unpacking : node.largeWork).take(job);
    }

    public WorkSlot awaitDownload() throws InterruptedException {
        return node.downloads.take(job);
    }

    /** Returns about how much heap variables take, with the copy that a task's environment makes. */
    public static long bytesOf(Map<String, String> variables) {
        return variables.entrySet().stream()
                .mapToLong(
                        it -> 160 + 2L * (it.getKey().length() + it.getValue().length()))
                .sum();
    }
}

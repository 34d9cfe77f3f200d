package dev.caravan.agent.budget;

import dev.caravan.model.id.JobKey;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Work slots limit how much of one kind of work runs at once. A job queues for only a few at a time, so jobs take turns
 * however many tasks each has.
 */
final class WorkSlots {
    private record JobQueue(Semaphore permits, int users) {}

    private final Map<JobKey, JobQueue> queues = new ConcurrentHashMap<>();
    private final Semaphore all;
    private final int perJob;

    WorkSlots(int inAll, int perJob) {
        all = new Semaphore(inAll, true);
        this.perJob = perJob;
    }

    WorkSlot take(JobKey job) throws InterruptedException {
        Semaphore own = queues.merge(
                        job,
                        new JobQueue(new Semaphore(perJob, true), 1),
                        (known, _) -> new JobQueue(known.permits(), known.users() + 1))
                .permits();
        try {
            own.acquire();
            try {
                all.acquire();
            } catch (InterruptedException e) {
                own.release();
                throw e;
            }
        } catch (InterruptedException e) {
            leave(job);
            throw e;
        }
        var held = new AtomicBoolean(true);
        return () -> {
            if (held.getAndSet(false)) {
                all.release();
                own.release();
                leave(job);
            }
        };
    }

    private void leave(JobKey job) {
        queues.computeIfPresent(
                job, (_, known) -> known.users() == 1 ? null : new JobQueue(known.permits(), known.users() - 1));
    }
}

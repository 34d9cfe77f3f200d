package dev.caravan.scheduler.engine;

import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.state.JobState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;

/** The job queue holds the jobs to decide: now, by priority and then in order of arrival, or at a set time. */
final class JobQueue {
    record Entry(JobKey job, int priority, long order) {}

    private record Alarm(Instant at, JobKey job) {}

    private final PriorityQueue<Entry> entries = new PriorityQueue<>(
            Comparator.comparingInt(Entry::priority).reversed().thenComparingLong(Entry::order));
    private final Set<JobKey> queued = new HashSet<>();
    private final Map<JobKey, Trigger> causes = new HashMap<>();
    private final TreeSet<Alarm> alarms =
            new TreeSet<>(Comparator.comparing(Alarm::at).thenComparing(Alarm::job));
    private final Map<JobKey, Alarm> alarmOf = new HashMap<>();
    private long arrivals;

    void add(JobState state, Trigger cause) {
        // The deployment watcher stands for "no particular cause", so any other is worth more.
        causes.merge(state.key(), cause, (first, later) -> first == Trigger.DEPLOYMENT_WATCHER ? later : first);
        resume(state);
    }

    /** Queues a job again whose turn came while it could not be decided. */
    void resume(JobState state) {
        if (causes.containsKey(state.key()) && queued.add(state.key())) {
            JobOutline job = state.job();
            entries.add(new Entry(state.key(), job == null ? Integer.MAX_VALUE : job.priority(), arrivals++));
        }
    }

    boolean hasNext() {
        return !entries.isEmpty();
    }

    /** The job stays owed a decision until {@link #begin} is called for it. */
    JobKey next() {
        JobKey job = entries.remove().job();
        queued.remove(job);
        return job;
    }

    /** Clears what the job is owed, since the decision will name its own next time, and returns the cause. */
    Trigger begin(JobKey job) {
        Alarm alarm = alarmOf.remove(job);
        if (alarm != null) {
            alarms.remove(alarm);
        }
        return Objects.requireNonNullElse(causes.remove(job), Trigger.DEPLOYMENT_WATCHER);
    }

    /** Keeps the earlier of this and any time set before. */
    void addAt(JobKey job, Instant at) {
        Alarm before = alarmOf.get(job);
        if (before == null || at.isBefore(before.at())) {
            if (before != null) {
                alarms.remove(before);
            }
            var alarm = new Alarm(at, job);
            alarmOf.put(job, alarm);
            alarms.add(alarm);
        }
    }

    List<JobKey> takeDue(Instant now) {
        var due = new ArrayList<JobKey>();
        while (!alarms.isEmpty() && !alarms.first().at().isAfter(now)) {
            due.add(alarms.removeFirst().job());
            alarmOf.remove(due.getLast());
        }
        return due;
    }

    Instant nextAlarm() {
        return alarms.isEmpty() ? Instant.MAX : alarms.first().at();
    }
}

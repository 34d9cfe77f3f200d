package dev.caravan.scheduler.engine;

import dev.caravan.model.id.JobKey;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.fleet.FleetHost;
import dev.caravan.scheduler.placement.UnplacedDemand;
import dev.caravan.scheduler.planning.JobDecision;
import dev.caravan.scheduler.state.JobState;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.random.RandomGenerator;

/** The blocked jobs have allocations that found no node. A node's change wakes only those that it could help. */
final class BlockedJobs {
    /** A job that has stopped an allocation for its successor has the first claim to that room. */
    private static final int HANDOVER = Integer.MAX_VALUE;

    private record Entry(JobKey job, int priority, long order, List<UnplacedDemand> wants) {}

    private final Map<JobKey, Entry> entries = new HashMap<>();
    private final TreeSet<Entry> byPrecedence =
            new TreeSet<>(Comparator.comparingInt(Entry::priority).reversed().thenComparingLong(Entry::order));
    private long arrivals;

    /** A job that was waiting already keeps its place. */
    void put(JobState state, JobDecision decision) {
        List<UnplacedDemand> wants = decision.wants();
        Entry before = entries.remove(state.key());
        if (before != null) {
            byPrecedence.remove(before);
        }
        JobOutline job = state.job();
        if (!wants.isEmpty() && job != null) {
            var entry = new Entry(
                    state.key(),
                    decision.awaitsHandover() ? HANDOVER : job.priority(),
                    before == null ? arrivals++ : before.order(),
                    wants);
            entries.put(state.key(), entry);
            byPrecedence.add(entry);
        }
    }

    /** Returns the jobs by priority, and then the longest waiting first. */
    List<JobKey> jobs() {
        return byPrecedence.stream().map(Entry::job).toList();
    }

    boolean awaitsHandover(JobKey job) {
        Entry entry = entries.get(job);
        return entry != null && entry.priority() == HANDOVER;
    }

    boolean isHelpedBy(JobKey job, List<FleetHost> hosts, RandomGenerator random) {
        Entry entry = entries.get(job);
        return entry != null
                && entry.wants().stream().anyMatch(want -> hosts.stream().anyMatch(host -> want.fitsOn(host, random)));
    }
}

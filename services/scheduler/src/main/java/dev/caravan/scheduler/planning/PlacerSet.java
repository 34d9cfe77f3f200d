package dev.caravan.scheduler.planning;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.RescheduleTracker;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.job.EphemeralDisk;
import dev.caravan.model.job.VolumeRequest;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.fleet.FleetHost;
import dev.caravan.scheduler.placement.Placer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A placer set holds the placers that one plan uses for one group, kept in step with each other. */
final class PlacerSet {
    /** @param index 0 unless the group has a {@code per_alloc} volume, which gives each index nodes of its own */
    private record Key(long version, int index, boolean canaries) {}

    private final PlanContext planning;
    private final String group;
    private final Map<Key, Placer> placers = new HashMap<>();
    // Once a placer has found no node, asking every node again for each further vacancy would tell nothing new.
    private final Map<Placer, Placer.NotFound> notFoundBy = new HashMap<>();

    PlacerSet(PlanContext planning, String group) {
        this.planning = planning;
        this.group = group;
    }

    Placer of(JobOutline version, int index) {
        return of(version, index, false);
    }

    Placer of(Vacancy vacancy) {
        return of(vacancy.version(), vacancy.index(), vacancy.canary());
    }

    /** A placer is made at the first need, and so after the plan's stops, which it need not be told of. */
    private Placer of(JobOutline version, int index, boolean canaries) {
        GroupOutline outline = version.group(group).orElseThrow();
        boolean perIndex =
                !outline.volumes().isEmpty() && outline.volumes().stream().anyMatch(VolumeRequest::perAlloc);
        return placers.computeIfAbsent(
                new Key(version.version(), perIndex ? index : 0, canaries),
                key -> planning.placer(
                        atLowerPriority(version),
                        outline,
                        key.index(),
                        canaries,
                        planning.draft().live()));
    }

    Placer.Outcome find(Vacancy vacancy) {
        Placer placer = of(vacancy);
        Allocation previous = vacancy.previous();
        if (vacancy.node() != null) {
            return placer.findAmong(
                    List.of(Objects.requireNonNull(planning.fleet().host(vacancy.node()))));
        }
        EphemeralDisk disk = vacancy.version().group(group).orElseThrow().ephemeralDisk();
        FleetHost home = previous == null ? null : planning.fleet().host(previous.nodeId());
        if (previous != null && home != null && (disk.sticky() || disk.migrate())) {
            Placer.Outcome there = placer.findAmong(List.of(home));
            if (there instanceof Placer.Found || placer.fitsAfter(previous)) {
                return there;
            }
        }
        Placer.Outcome outcome = notFoundBy.get(placer);
        if (outcome == null) {
            outcome = placer.find(failedOn(vacancy.tracker()));
        }
        if (outcome instanceof Placer.NotFound notFound) {
            notFoundBy.put(placer, notFound);
        }
        return outcome;
    }

    /** Counts an allocation in or out of every rule that looks at the job's others. */
    void count(Allocation allocation, int change) {
        countForDistinct(allocation, change);
        countForRanking(allocation, change);
    }

    void countForDistinct(Allocation allocation, int change) {
        placers.values().forEach(placer -> placer.countForDistinct(allocation, change));
        if (change < 0) {
            notFoundBy.clear();
        }
    }

    void countForRanking(Allocation allocation, int change) {
        placers.values().forEach(placer -> placer.countForRanking(allocation, change));
    }

    /**
     * An old version preempts by the lower of its own priority and the job's. Its allocations are preempted by their
     * own, so with a higher one two jobs could evict each other for ever.
     */
    private JobOutline atLowerPriority(JobOutline version) {
        int current = planning.job().priority();
        return version.priority() > current ? version.withPriority(current) : version;
    }

    private static Set<NodeId> failedOn(@Nullable RescheduleTracker tracker) {
        return tracker == null
                ? Set.of()
                : tracker.events().stream()
                        .map(RescheduleTracker.Attempt::prevNodeId)
                        .collect(Collectors.toSet());
    }
}

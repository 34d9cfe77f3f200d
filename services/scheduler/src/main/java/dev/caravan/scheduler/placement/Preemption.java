package dev.caravan.scheduler.placement;

import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.fleet.FleetHost;
import dev.caravan.scheduler.fleet.NodeUsage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Preemption chooses whom to evict for one group's allocations. It places nothing: a victim holds its room and its
 * ports until it has exited, so the job waits, and a later plan places it. Those that are leaving already cost nothing,
 * which is why deciding again during that wait evicts no more.
 */
public final class Preemption {
    /** As in Nomad, a victim's priority must be at least this much lower. */
    private static final int PRIORITY_GAP = 10;

    private static final Comparator<Allocation> SPARED_FIRST = Comparator.comparingInt(Allocation::jobPriority)
            .thenComparingLong(each -> each.allocatedResources().peakMemoryMb())
            .reversed()
            .thenComparing(Allocation::id);

    private static final Comparator<Choice> LEAST_HARM = Comparator.comparingInt(Choice::highestPriority)
            .thenComparingInt(each -> each.victims().size())
            .thenComparingInt(each -> each.host().position());

    /** @param resources what the allocation would get once the victims have gone */
    public record Choice(FleetHost host, List<Allocation> victims, AllocatedResources resources) {
        private int highestPriority() {
            return victims.stream().mapToInt(Allocation::jobPriority).max().orElse(0);
        }
    }

    private final JobOutline job;
    private final PlannedFleet plannedFleet;
    private final Function<FreeCapacity, Fit> fit;
    private @Nullable PriorityQueue<Choice> choices;
    private boolean sawUncommitted;

    Preemption(JobOutline job, PlannedFleet plannedFleet, Function<FreeCapacity, Fit> fit) {
        this.job = job;
        this.plannedFleet = plannedFleet;
        this.fit = fit;
    }

    static boolean mayEvict(int priority, JobKey job, Allocation allocation) {
        return allocation.jobPriority() <= priority - PRIORITY_GAP
                && !allocation.jobKey().equals(job);
    }

    /**
     * Chooses the node where the least is lost. Its victims count as leaving from here on.
     *
     * @param only the one node that will do, if there is one
     * @param previous the allocation that the new one replaces, whose room it may have too
     */
    public Optional<Choice> choose(@Nullable FleetHost only, @Nullable Allocation previous) {
        FleetHost home = previous == null ? null : plannedFleet.fleet().host(previous.nodeId());
        Optional<Choice> best = only != null
                ? on(only, previous)
                : Stream.concat(
                                Stream.ofNullable(home).flatMap(host -> on(host, previous).stream()),
                                anywhere().stream())
                        .min(LEAST_HARM);
        best.ifPresent(choice -> choice.victims().forEach(plannedFleet::evict));
        return best;
    }

    /** Returns whether an allocation was passed over only because its own plan has no outcome yet. */
    public boolean sawUncommitted() {
        return sawUncommitted;
    }

    /** Every node is weighed once. After that only the best is weighed again, since the plan may have changed it. */
    private Optional<Choice> anywhere() {
        if (choices == null) {
            choices = plannedFleet.fleet().hosts().stream()
                    .flatMap(host -> on(host, null).stream())
                    .collect(Collectors.toCollection(() -> new PriorityQueue<>(LEAST_HARM)));
        }
        while (!choices.isEmpty()) {
            Choice earlier = choices.remove();
            Optional<Choice> current = on(earlier.host(), null);
            current.ifPresent(choices::add);
            if (current.isPresent() && LEAST_HARM.compare(current.get(), earlier) <= 0) {
                return current;
            }
        }
        return Optional.empty();
    }

    /** Supposes all who may be evicted gone, and then spares them one by one for as long as the allocation fits. */
    private Optional<Choice> on(FleetHost host, @Nullable Allocation previous) {
        var leaving = new NodeUsage();
        var candidates = new ArrayList<Allocation>();
        boolean anyLower = false;
        for (Allocation allocation : host.allocations()) {
            boolean lower = mayEvict(job.priority(), job.key(), allocation);
            boolean replaced = previous != null && allocation.id().equals(previous.id());
            if (replaced
                    || (plannedFleet.isLeaving(allocation)
                            && (lower || allocation.jobKey().equals(job.key())))) {
                leaving.add(allocation);
            } else if (lower && allocation.createIndex() == 0) {
                sawUncommitted = true;
            } else if (lower) {
                leaving.add(allocation);
                candidates.add(allocation);
            }
            anyLower |= lower;
        }
        FreeCapacity room = plannedFleet.without(host, leaving);
        if (!anyLower || !(fit.apply(room) instanceof Fit.Fits withAllGone)) {
            return Optional.empty();
        }
        AllocatedResources resources = withAllGone.resources();
        var victims = new ArrayList<Allocation>();
        candidates.sort(SPARED_FIRST);
        for (Allocation candidate : candidates) {
            leaving.remove(candidate);
            if (fit.apply(room) instanceof Fit.Fits still) {
                resources = still.resources();
            } else {
                leaving.add(candidate);
                victims.add(candidate);
            }
        }
        return Optional.of(new Choice(host, victims, resources));
    }
}

package dev.caravan.scheduler.planning;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This class sorts a group's allocations into the slots that the group should have. */
final class Slots {
    /**
     * Of a promoted canary and the allocation that it was to replace, the canary is the later. One that was reinstated
     * is older than the one that it follows.
     */
    private static final Comparator<Allocation> PRECEDENCE = Comparator.comparing(Allocation::isLive)
            .thenComparingLong(each -> each.isLive() ? each.jobVersion() : 0)
            .thenComparing(each -> each.nextAllocation() == null)
            .thenComparingLong(Allocation::createIndex)
            .thenComparing(Allocation::id);

    /** @param vacancy what would fill it anew */
    record Slot(Vacancy vacancy, @Nullable Allocation occupant) {
        /** Returns the occupant, if it is live. */
        @Nullable
        Allocation running() {
            return occupant != null && occupant.isLive() ? occupant : null;
        }
    }

    private final List<Slot> slots = new ArrayList<>();
    private final List<Allocation> surplus = new ArrayList<>();

    private final Comparator<Allocation> precedence;

    /** Finished work keeps its slot even from a replacement that was started while its node was silent. */
    private Slots(JobOutline job) {
        precedence = Comparator.comparing(
                        (Allocation each) -> each.isFinishedWork() && each.jobVersion() == job.version())
                .thenComparing(PRECEDENCE);
    }

    /**
     * Returns the slots of a service or batch group. Canaries have their own, and those that are handing over have
     * none.
     */
    static Slots counted(JobOutline job, GroupOutline group, List<Allocation> allocations) {
        List<Allocation> regular = allocations.stream()
                .filter(each -> !each.isCanary() && !each.isHandingOver())
                .toList();
        return byIndex(job, IntStream.range(0, group.count()), false, regular);
    }

    /** Makes one slot for each of these indexes. */
    static Slots byIndex(JobOutline job, IntStream indexes, boolean canary, List<Allocation> allocations) {
        var slots = new Slots(job);
        Map<Integer, Allocation> occupants = slots.occupants(allocations, Allocation::index);
        indexes.forEach(index ->
                slots.slots.add(new Slot(new Vacancy(index, null, job, canary, null, null), occupants.remove(index))));
        return slots.without(occupants.values());
    }

    /** Makes one slot on each of these nodes. */
    static Slots byNode(JobOutline job, Stream<NodeId> nodes, List<Allocation> allocations) {
        var slots = new Slots(job);
        Map<NodeId, Allocation> occupants = slots.occupants(allocations, Allocation::nodeId);
        nodes.forEach(node ->
                slots.slots.add(new Slot(new Vacancy(0, node, job, false, null, null), occupants.remove(node))));
        return slots.without(occupants.values());
    }

    private <K> Map<K, Allocation> occupants(List<Allocation> allocations, Function<Allocation, K> slotOf) {
        var occupants = new LinkedHashMap<K, Allocation>();
        for (Allocation allocation : allocations) {
            occupants.merge(slotOf.apply(allocation), allocation, (one, other) -> {
                boolean keepOne = precedence.compare(one, other) > 0;
                without(List.of(keepOne ? other : one));
                return keepOne ? one : other;
            });
        }
        return occupants;
    }

    private Slots without(Collection<Allocation> slotless) {
        slotless.stream().filter(Allocation::isLive).forEach(surplus::add);
        return this;
    }

    List<Slot> all() {
        return slots;
    }

    /** Returns the live allocations that have no slot. */
    List<Allocation> surplus() {
        return surplus;
    }
}

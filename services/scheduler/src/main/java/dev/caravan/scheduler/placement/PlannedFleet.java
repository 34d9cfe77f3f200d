package dev.caravan.scheduler.placement;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.JobKey;
import dev.caravan.scheduler.fleet.Fleet;
import dev.caravan.scheduler.fleet.FleetHost;
import dev.caravan.scheduler.fleet.NodeUsage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A planned fleet is the fleet as one plan sees it: with that plan's own placements charged. */
public final class PlannedFleet {
    private final NodeUsage nothing = new NodeUsage();
    private final FeasibleNodesCache feasibleCache;
    private final Map<FleetHost, NodeUsage> planned = new HashMap<>();

    private final Set<AllocId> evicted = new HashSet<>();

    public PlannedFleet(FeasibleNodesCache feasibleCache) {
        this.feasibleCache = feasibleCache;
    }

    Fleet fleet() {
        return feasibleCache.fleet();
    }

    FeasibleNodes feasible(NodeRequirements wanted) {
        return feasibleCache.of(wanted);
    }

    FreeCapacity on(FleetHost host) {
        return new FreeCapacity(host, planned.getOrDefault(host, nothing), nothing);
    }

    FreeCapacity without(FleetHost host, Allocation leaver) {
        var leaving = new NodeUsage();
        Allocation allocation = host.allocation(leaver.id());
        if (allocation != null) {
            leaving.add(allocation);
        }
        return without(host, leaving);
    }

    FreeCapacity without(FleetHost host, NodeUsage leaving) {
        return new FreeCapacity(host, planned.getOrDefault(host, nothing), leaving);
    }

    void evict(Allocation victim) {
        evicted.add(victim.id());
    }

    /** Returns whether an allocation is on its way out, by an earlier commit or by this plan. */
    boolean isLeaving(Allocation allocation) {
        return !allocation.isLive() || evicted.contains(allocation.id());
    }

    /** Returns the job's victims on a node, for the first allocation that this plan gives it. */
    public List<AllocId> victimsOf(JobKey job, FleetHost host) {
        return planned.containsKey(host) ? List.of() : host.evictedFor(job);
    }

    public void charge(FleetHost host, Allocation allocation) {
        planned.computeIfAbsent(host, _ -> new NodeUsage()).add(allocation);
    }
}

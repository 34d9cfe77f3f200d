package dev.caravan.scheduler.placement;

import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.fleet.FleetHost;
import dev.caravan.scheduler.fleet.NodeUsage;
import java.util.random.RandomGenerator;

/** An unplaced demand is an allocation that found no node. It tells cheaply whether a node's change could help. */
public final class UnplacedDemand {
    private final JobOutline job;
    private final boolean preempts;
    private final NodeFilter filter;
    private final ResourceDemand demand;
    private final DistinctConstraints distinctness;

    UnplacedDemand(
            JobOutline job,
            boolean preempts,
            NodeFilter filter,
            ResourceDemand demand,
            DistinctConstraints distinctness) {
        this.job = job;
        this.preempts = preempts;
        this.filter = filter;
        this.demand = demand;
        this.distinctness = distinctness;
    }

    /** Counts the room of those that it may evict. */
    public boolean fitsOn(FleetHost host, RandomGenerator random) {
        if (host.isClaimedBy(job.key())) {
            return true;
        }
        var evictable = new NodeUsage();
        if (preempts) {
            host.allocations().stream()
                    .filter(allocation -> Preemption.mayEvict(job.priority(), job.key(), allocation))
                    .forEach(evictable::add);
        }
        var room = new FreeCapacity(host, new NodeUsage(), evictable);
        return demand.mayFit(room)
                && host.claimantAbove(job.key(), job.priority()) == null
                && filter.rejection(host.node()) == null
                && distinctness.rejection(host.node()) == null
                && demand.fit(room, random) instanceof Fit.Fits;
    }
}

package dev.caravan.scheduler.placement;

import dev.caravan.model.alloc.AllocMetrics;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.SchedulerConfig;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.fleet.FleetHost;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A placer places the allocations of one version of one group, for one plan. */
public final class Placer {
    public sealed interface Outcome {}

    public record Found(FleetHost host, AllocatedResources resources, AllocMetrics metrics) implements Outcome {}

    public record NotFound(AllocMetrics metrics) implements Outcome {}

    private final JobOutline job;
    private final GroupOutline group;
    private final boolean canaries;
    private final PlannedFleet plannedFleet;
    private final RandomGenerator random;
    private final FeasibleNodes feasible;
    private final ResourceDemand demand;
    private final DistinctConstraints distinctness;
    private final NodeRanking ranking;
    private final @Nullable Preemption preemption;

    /**
     * @param index of the allocations that it places, which matters only to a {@code per_alloc} volume
     * @param canaries whether it places canaries. They start beside the allocations of other versions, which will all
     *     go, and so are spread as if those had gone
     * @param neighbours the job's live allocations, of every group
     */
    public Placer(
            JobOutline job,
            GroupOutline group,
            int index,
            boolean canaries,
            Collection<Allocation> neighbours,
            PlannedFleet plannedFleet,
            RandomGenerator random) {
        this.job = job;
        this.group = group;
        this.canaries = canaries;
        this.plannedFleet = plannedFleet;
        this.random = random;
        feasible = plannedFleet.feasible(NodeRequirements.of(job, group, index));
        SchedulerConfig config = plannedFleet.fleet().config();
        demand = new ResourceDemand(group, config.memoryOversubscriptionEnabled());
        distinctness = new DistinctConstraints(job, group);
        ranking = new NodeRanking(job, group, feasible, demand, plannedFleet);
        preemption = config.preemptionConfig().isEnabledFor(job.type())
                ? new Preemption(job, plannedFleet, this::fit)
                : null;
        for (Allocation neighbour : neighbours) {
            countForDistinct(neighbour, 1);
            // One that is handing over still runs, but is not where the group will be.
            if (!neighbour.isHandingOver()) {
                rank(neighbour, 1);
            }
        }
    }

    /** Finds the best node that fits. The avoided ones are used only if no other will do. */
    public Outcome find(Set<NodeId> avoided) {
        var passedOver = new ArrayList<FleetHost>();
        Found found = null;
        int evaluated = 0;
        while (found == null) {
            FleetHost host = ranking.take();
            if (host == null) {
                break;
            }
            if (avoided.contains(host.node().id())) {
                passedOver.add(host);
            } else {
                evaluated++;
                found = fit(plannedFleet.on(host)) instanceof Fit.Fits fits ? found(fits, evaluated) : null;
            }
        }
        passedOver.forEach(ranking::offer);
        return found != null ? found : findAmong(plannedFleet.fleet().hosts());
    }

    /** Asks each of these nodes in turn, so a failure has every node's reason and never hides a node that fits. */
    public Outcome findAmong(Collection<FleetHost> hosts) {
        var summary = new RejectionSummary(job.namespace());
        int evaluated = 0;
        for (FleetHost host : hosts) {
            evaluated++;
            switch (fit(plannedFleet.on(host))) {
                case Fit.Fits fits -> {
                    return found(fits, evaluated);
                }
                case Rejection rejection -> summary.add(host.node(), rejection);
            }
        }
        return new NotFound(summary.metrics(job.nodePool(), feasible));
    }

    /** Returns whether its node would take a new allocation once this one has gone. */
    public boolean fitsAfter(Allocation leaver) {
        FleetHost host = plannedFleet.fleet().host(leaver.nodeId());
        return host != null
                && host.allocation(leaver.id()) != null
                && fit(plannedFleet.without(host, leaver)) instanceof Fit.Fits;
    }

    /** Returns whether the node would take the group if it had room. */
    public boolean admits(FleetHost host) {
        return feasible.segmentOf(host) >= 0;
    }

    /** Returns whether this version allows an allocation to stay where it is. It must not be among the neighbours. */
    public boolean tolerates(Allocation allocation) {
        FleetHost host = plannedFleet.fleet().host(allocation.nodeId());
        return host != null && feasible.filter().tolerates(host.node()) && distinctness.rejection(host.node()) == null;
    }

    /** Returns null unless jobs of this type may preempt. */
    public @Nullable Preemption preemption() {
        return preemption;
    }

    /** Counts an allocation of the job in or out of the distinct rules. */
    public void countForDistinct(Allocation allocation, int change) {
        FleetHost host = plannedFleet.fleet().host(allocation.nodeId());
        if (host != null) {
            distinctness.count(allocation.taskGroup(), host.node(), change);
        }
    }

    /** Counts an allocation of the job in or out of spreading and anti-affinity. Its room stays as it is. */
    public void countForRanking(Allocation allocation, int change) {
        FleetHost host = rank(allocation, change);
        if (host != null) {
            ranking.offer(host);
        }
    }

    public UnplacedDemand want() {
        return new UnplacedDemand(job, preemption != null, feasible.filter(), demand, distinctness);
    }

    private @Nullable FleetHost rank(Allocation allocation, int change) {
        FleetHost host = plannedFleet.fleet().host(allocation.nodeId());
        if (host != null && allocation.taskGroup().equals(group.name())) {
            if (canaries && allocation.jobVersion() != job.version()) {
                ranking.countOutgoing(host, change);
            } else {
                ranking.count(host, change);
            }
        }
        return host;
    }

    private Fit fit(FreeCapacity room) {
        Node node = room.host().node();
        Rejection rejection = feasible.segmentOf(room.host()) >= 0
                ? distinctness.rejection(node)
                : feasible.filter().rejection(node);
        if (rejection != null) {
            return rejection;
        }
        JobKey claimant = room.host().claimantAbove(job.key(), job.priority());
        return claimant != null ? new Rejection.Claimed(claimant) : demand.fit(room, random);
    }

    private Found found(Fit.Fits fits, int evaluated) {
        AllocMetrics metrics = RejectionSummary.base(job.nodePool(), feasible)
                .nodesEvaluated(evaluated)
                .scoreMetaData(List.of(ranking.explain(fits.host())))
                .build();
        return new Found(fits.host(), fits.resources(), metrics);
    }
}

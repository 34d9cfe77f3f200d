package dev.caravan.scheduler.placement;

import dev.caravan.model.alloc.AllocMetrics;
import dev.caravan.model.eval.SchedulerConfig;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.fleet.FleetHost;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The ranking offers a group's nodes, best first. A node's score is its affinity, plus its spread, less a penalty for
 * the group's allocations that it has already, plus a little for being full (or empty, under the spread algorithm).
 *
 * <p>Each segment is read in the fleet's order, and only far enough to keep a few nodes in hand that have room and none
 * of the group. So early nodes fill first, and a placement costs the same in a fleet of any size.
 */
final class NodeRanking {
    /** The lookahead is shared among the segments. A fleet this small is compared whole. */
    private static final int LOOKAHEAD = 16;

    private static final double TIE_BREAK = 1e-9;

    private static final Comparator<Candidate> BEST_FIRST = Comparator.comparingDouble(
                    (Candidate each) -> -each.score())
            .thenComparingInt(each -> each.host().position());

    private record Candidate(FleetHost host, int siblings, double score) {}

    private final class SegmentQueue {
        final FeasibleNodes.Segment segment;
        final PriorityQueue<Candidate> candidates = new PriorityQueue<>(BEST_FIRST);
        int withoutSiblings;
        int read;

        SegmentQueue(FeasibleNodes.Segment segment) {
            this.segment = segment;
        }

        @Nullable
        Candidate best() {
            List<FleetHost> hosts = segment.hosts();
            while (withoutSiblings < lookahead && read < hosts.size()) {
                FleetHost host = hosts.get(read++);
                if (!offer(host)) {
                    skipTo(plannedFleet.fleet().nextWithRoom(host.position() + 1, demand.cpu(), demand.memoryMb()));
                }
            }
            return candidates.peek();
        }

        boolean offer(FleetHost host) {
            boolean hasRoom = demand.mayFit(plannedFleet.on(host));
            if (hasRoom) {
                candidates.add(new Candidate(host, siblingsOn(host), antiAffinity(host) + packing(host)));
                withoutSiblings += siblingsOn(host) == 0 ? 1 : 0;
            }
            return hasRoom;
        }

        Candidate take() {
            Candidate candidate = candidates.remove();
            withoutSiblings -= candidate.siblings() == 0 ? 1 : 0;
            return candidate;
        }

        private void skipTo(int position) {
            int end = segment.hosts().size();
            while (read < end) {
                int middle = (read + end) >>> 1;
                if (segment.hosts().get(middle).position() < position) {
                    read = middle + 1;
                } else {
                    end = middle;
                }
            }
        }
    }

    private final PlannedFleet plannedFleet;
    private final ResourceDemand demand;
    private final FeasibleNodes feasible;
    private final SpreadScorer spreading;
    private final int count;
    private final int lookahead;
    private final boolean packs;
    private final List<SegmentQueue> queues;
    /** These counts include the outgoing allocations. */
    private final Map<FleetHost, Integer> siblings = new HashMap<>();

    private final Map<FleetHost, Integer> outgoing = new HashMap<>();

    NodeRanking(
            JobOutline job,
            GroupOutline group,
            FeasibleNodes feasible,
            ResourceDemand demand,
            PlannedFleet plannedFleet) {
        this.plannedFleet = plannedFleet;
        this.demand = demand;
        this.feasible = feasible;
        spreading = new SpreadScorer(job, group, feasible);
        count = Math.max(1, group.count());
        packs = plannedFleet.fleet().config().schedulerAlgorithm() == SchedulerConfig.Algorithm.BINPACK;
        // The emptiest node may be anywhere, so to find it every one is read.
        lookahead =
                packs ? Math.max(1, LOOKAHEAD / Math.max(1, feasible.segments().size())) : Integer.MAX_VALUE;
        queues = feasible.segments().stream().map(SegmentQueue::new).toList();
    }

    /** Notes that an allocation of the group has come to a node or left it. */
    void count(FleetHost host, int change) {
        siblings.merge(host, change, Integer::sum);
        spreading.count(host.node(), change);
    }

    /** As {@link #count}, for an allocation that will not stay. It only breaks ties. */
    void countOutgoing(FleetHost host, int change) {
        siblings.merge(host, change, Integer::sum);
        outgoing.merge(host, change, Integer::sum);
    }

    /** Removes and returns the best node. It comes up again only after {@link #offer}. */
    @Nullable
    FleetHost take() {
        while (true) {
            SegmentQueue best = bestQueue();
            if (best == null) {
                return null;
            }
            Candidate candidate = best.take();
            if (candidate.siblings() == siblingsOn(candidate.host())) {
                return candidate.host();
            }
            best.offer(candidate.host());
        }
    }

    void offer(FleetHost host) {
        int segment = feasible.segmentOf(host);
        if (segment >= 0) {
            queues.get(segment).offer(host);
        }
    }

    private @Nullable SegmentQueue bestQueue() {
        SegmentQueue best = null;
        double highest = Double.NEGATIVE_INFINITY;
        for (SegmentQueue queue : queues) {
            Candidate candidate = queue.best();
            if (candidate != null) {
                FeasibleNodes.Traits traits = queue.segment.traits();
                double score = candidate.score() + traits.affinity() + spreading.score(traits);
                if (score > highest) {
                    highest = score;
                    best = queue;
                }
            }
        }
        return best;
    }

    /** Returns the parts of a listed node's score, under the names that Nomad's CLI shows. */
    AllocMetrics.NodeScore explain(FleetHost host) {
        FeasibleNodes.Traits traits =
                feasible.segments().get(feasible.segmentOf(host)).traits();
        double spread = spreading.score(traits);
        var parts = new LinkedHashMap<String, Double>();
        parts.put("binpack", packing(host));
        parts.put("job-anti-affinity", antiAffinity(host));
        parts.put("node-affinity", traits.affinity());
        parts.put("allocation-spread", spread);
        return new AllocMetrics.NodeScore(
                host.node().id(), parts, packing(host) + antiAffinity(host) + traits.affinity() + spread);
    }

    private int siblingsOn(FleetHost host) {
        return siblings.getOrDefault(host, 0);
    }

    private double antiAffinity(FleetHost host) {
        int going = outgoing.getOrDefault(host, 0);
        int there = siblingsOn(host) - going;
        return (there == 0 ? 0 : -(there + 1.0) / count) - going * TIE_BREAK;
    }

    /**
     * The score stays below the penalty for one sibling, so packing never gathers a group on one node. A node with an
     * outgoing allocation gets none, and so comes after its equals.
     */
    private double packing(FleetHost host) {
        if (outgoing.getOrDefault(host, 0) > 0) {
            return 0;
        }
        double fullness = plannedFleet.on(host).fullness();
        return (packs ? fullness : 1 - fullness) / (count + 1.0);
    }
}

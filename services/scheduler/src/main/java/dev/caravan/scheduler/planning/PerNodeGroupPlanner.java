package dev.caravan.scheduler.planning;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.UpdateStrategy;
import dev.caravan.model.node.Eligibility;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.scheduler.fleet.FleetHost;
import dev.caravan.scheduler.placement.Placer;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** This planner gives a system or sysbatch group a slot on each node that suits it. A canary takes its node's. */
final class PerNodeGroupPlanner extends GroupPlanner {
    PerNodeGroupPlanner(PlanContext planning, GroupOutline group) {
        super(planning, group, slots(planning, group));
    }

    private static Slots slots(PlanContext planning, GroupOutline group) {
        List<Allocation> all = planning.draft().allocations(group.name());
        Set<NodeId> outOfReach = all.stream()
                .filter(each -> group.count() > 0 && isOutOfReach(planning, group, each))
                .map(Allocation::nodeId)
                .collect(Collectors.toSet());
        List<Allocation> allocations =
                all.stream().filter(each -> !outOfReach.contains(each.nodeId())).toList();
        Placer rules = planning.placer(planning.job(), group, 0, List.of());

        boolean takesNewNodes = takesNewNodes(planning);
        Set<NodeId> visited = allocations.stream()
                .filter(each ->
                        each.isLive() || each.jobVersion() == planning.job().version())
                .map(Allocation::nodeId)
                .collect(Collectors.toSet());
        Set<NodeId> staying = allocations.stream()
                .filter(each -> each.isLive() && rules.tolerates(each))
                .map(Allocation::nodeId)
                .collect(Collectors.toSet());
        Stream<NodeId> nodes = planning.fleet().hosts().stream()
                .filter(host -> group.count() > 0
                        && (rules.admits(host) || staying.contains(host.node().id())))
                .map(host -> host.node().id())
                .filter(node -> !outOfReach.contains(node) && (takesNewNodes || visited.contains(node)));
        return Slots.byNode(planning.job(), nodes, allocations);
    }

    /** A one-off job must not run on a node that joins months later, unless somebody asks for it. */
    private static boolean takesNewNodes(PlanContext planning) {
        return planning.job().type() == JobType.SYSTEM
                || !planning.state().openEvaluations().isEmpty();
    }

    /**
     * An allocation that is unknown, or is outdated on a node that takes nothing new, is left alone and holds up no
     * rollout.
     */
    private static boolean isOutOfReach(PlanContext planning, GroupOutline group, Allocation allocation) {
        if (!allocation.isLive()) {
            return false;
        }
        FleetHost host = planning.fleet().host(allocation.nodeId());
        boolean closed = host != null
                && (host.node().schedulingEligibility() == Eligibility.INELIGIBLE
                        || host.node().attributes().containsKey(Node.DISK_SHORTAGE));
        return allocation.clientStatus() == ClientStatus.UNKNOWN
                || (closed && !allocation.replacementHash().equals(group.replacementHash()));
    }

    /** Here {@code canary} is a percentage of the nodes. */
    @Override
    int canaries(UpdateStrategy update) {
        return Math.min(outdated.size(), Math.ceilDiv(slots.all().size() * Math.min(100, update.canary()), 100));
    }

    /** A node that has no room has its reason on the evaluation, and does not keep the others' rollout from ending. */
    @Override
    int total() {
        return Math.max(1, slots.all().size() - placer.rejectedOutright());
    }

    @Override
    Set<Integer> indexesOfCanaries() {
        return Set.of();
    }

    @Override
    void place(DeploymentGate gate) {
        boolean onTrial = gate.canaries() > 0;
        List<Slots.Slot> all = slots.all().stream()
                .map(slot -> new Slots.Slot(slot.vacancy().asCanary(onTrial), slot.occupant()))
                .toList();
        report.placed = refill(all, gate, gate.holdOnNewInstances());
        // A node that had no room for the job, or waits for the promotion, has lost nothing to this rollout.
        List<Slots.Slot> started = all.stream()
                .filter(slot -> madeWay(slot)
                        || hasFailed(slot)
                        || (!placer.wasRejectedOutright(slot.vacancy()) && (slot.occupant() != null || !onTrial)))
                .toList();
        if (gate.allowsReplacing()) {
            replaceOutdated(replaceableNow(started, gate), false, gate);
        } else if (onTrial && gate.pause() == null) {
            long canaries = started.stream().filter(this::isGivenToCanary).count();
            replaceOutdated(Math.min(replaceableNow(started, gate), gate.canaries() - canaries), true, gate);
        }
        boolean ranBefore = job.type() == JobType.SYSBATCH
                && draft.allocations(group.name()).stream()
                        .anyMatch(each ->
                                each.jobVersion() == job.version() && each.desiredStatus() == DesiredStatus.RUN);

        if (all.isEmpty() && group.count() > 0 && takesNewNodes(planning) && !ranBefore) {
            placer.explainNoNode();
        } else {
            placer.explainRejectingNodes();
        }
    }

    private boolean isGivenToCanary(Slots.Slot slot) {
        Allocation occupant = slot.occupant();
        return madeWay(slot) || (occupant != null && occupant.jobVersion() == job.version() && occupant.isCanary());
    }

    private boolean hasFailed(Slots.Slot slot) {
        Allocation occupant = slot.occupant();
        return occupant != null
                && occupant.jobVersion() == job.version()
                && occupant.clientStatus() == ClientStatus.FAILED;
    }

    private static boolean madeWay(Slots.Slot slot) {
        Allocation occupant = slot.occupant();
        return occupant != null && occupant.desiredDescription().equals(StopReasons.UPDATING);
    }
}

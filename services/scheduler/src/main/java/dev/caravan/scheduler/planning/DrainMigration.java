package dev.caravan.scheduler.planning;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.fleet.FleetHost;
import dev.caravan.scheduler.health.AllocationHealth;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A drain migration begins the moves of a service group off draining nodes, within {@code migrate.max_parallel}. {@link
 * SlotHandovers} ends them. What is under way is marked on the allocations, so a new scheduler carries on where the
 * last one stopped.
 */
final class DrainMigration {

    private final PlanContext planning;
    private final PlanDraft draft;
    private final GroupOutline group;
    private final Slots slots;
    private final GroupPlacer placer;
    private final GroupReport report;

    DrainMigration(PlanContext planning, GroupOutline group, Slots slots, GroupPlacer placer, GroupReport report) {
        this.planning = planning;
        this.draft = planning.draft();
        this.group = group;
        this.slots = slots;
        this.placer = placer;
        this.report = report;
    }

    void advance(DeploymentGate gate) {
        List<Slots.Slot> waiting = slots.all().stream().filter(this::isToMove).toList();
        if (waiting.isEmpty()) {
            return;
        }
        int limit = group.migrateOrDefault().maxParallel();
        Set<Integer> moving =
                indexes(each -> each.desiredTransition().migrate() || (each.arriving() && !each.isHandingOver()));
        Set<Integer> serving = indexes(each -> isServing(each, gate));
        for (Slots.Slot slot : waiting) {
            int index = slot.vacancy().index();
            if (moving.size() >= limit || !draft.hasRoom()) {
                return;
            }
            if (moving.contains(index)) {
                continue;
            }
            // Stopping first takes an instance away, so those that are down for any other reason count too.
            boolean mayStopFirst = !serving.contains(index) || group.count() - serving.size() < limit;
            if (!move(slot, mayStopFirst, gate)) {
                return;
            }
            moving.add(index);
            serving.remove(index);
            report.migrated++;
        }
    }

    /** The replacement is of the same version: a drain neither hastens a rollout nor spreads a doubtful version. */
    private boolean move(Slots.Slot slot, boolean mayStopFirst, DeploymentGate gate) {
        Allocation old = draft.latest(Objects.requireNonNull(slot.occupant()));
        JobOutline version = planning.state().version(old.jobVersion()).orElse(planning.job());
        Vacancy vacancy = slot.vacancy().following(old, version, null);
        boolean beside = version.group(group.name()).orElseThrow().mayRunBesideItsReplacement();
        boolean moved = (beside || mayStopFirst) && placer.migrate(old, vacancy, beside, mayStopFirst, gate.joins());
        if (!moved && !mayStopFirst) {
            draft.lookAgain(planning.now().plus(GroupPlanner.START_WATCH));
        }
        return moved;
    }

    /** An allocation that this plan has just updated or replaced does not move. */
    private boolean isToMove(Slots.Slot slot) {
        Allocation occupant = slot.running();
        FleetHost host = occupant == null ? null : planning.fleet().host(occupant.nodeId());
        if (occupant == null || host == null || host.node().drainStrategy() == null) {
            return false;
        }
        Allocation latest = draft.latest(occupant);
        return latest.isLive()
                && !latest.isHandingOver()
                && latest.clientStatus() != ClientStatus.UNKNOWN
                && latest.jobVersion() == occupant.jobVersion();
    }

    private static boolean isServing(Allocation allocation, DeploymentGate gate) {
        boolean unproven = gate.joins() != null
                && gate.joins().equals(allocation.deploymentId())
                && !AllocationHealth.isJudgedHealthy(allocation);
        return allocation.clientStatus() == ClientStatus.RUNNING && !allocation.arriving() && !unproven;
    }

    private Set<Integer> indexes(Predicate<Allocation> wanted) {
        return draft.allocations(group.name()).stream()
                .filter(each -> each.isLive() && !each.isCanary() && wanted.test(each))
                .map(Allocation::index)
                .collect(Collectors.toCollection(HashSet::new));
    }
}

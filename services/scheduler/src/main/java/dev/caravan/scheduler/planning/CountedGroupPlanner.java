package dev.caravan.scheduler.planning;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DisconnectWait;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.UpdateStrategy;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** This planner gives a service or batch group a slot for each index below its count, and canaries beside them. */
final class CountedGroupPlanner extends GroupPlanner {
    CountedGroupPlanner(PlanContext planning, GroupOutline group) {
        super(
                planning,
                group,
                Slots.counted(planning.job(), group, planning.draft().allocations(group.name())));
    }

    @Override
    int canaries(UpdateStrategy update) {
        return update.canary();
    }

    @Override
    int total() {
        return group.count();
    }

    @Override
    Set<Integer> indexesOfCanaries() {
        return draft.allocations(group.name()).stream()
                .filter(each -> each.isLive() && each.isCanary())
                .map(Allocation::index)
                .collect(Collectors.toSet());
    }

    @Override
    void place(DeploymentGate gate) {
        report.placed = refill(slots.all(), gate, gate.holdOnNewInstances());
        standIn(gate);
        if (gate.canaries() > 0) {
            report.canaries = refill(canarySlots(gate).all(), gate, gate.pause());
        }
        if (gate.allowsReplacing() && !outdated.isEmpty()) {
            replaceOutdated(replaceableNow(slots.all(), gate), false, gate);
        }
        if (job.type() == JobType.SERVICE) {
            new DrainMigration(planning, group, slots, placer, report).advance(gate);
        }
    }

    /**
     * Replaces the unknown allocations whose {@code disconnect} block allows it. They stay until their node returns.
     */
    private void standIn(DeploymentGate gate) {
        for (Slots.Slot slot : slots.all()) {
            Allocation unknown = slot.running();
            if (unknown != null
                    && unknown.clientStatus() == ClientStatus.UNKNOWN
                    && planning.fleet().isSilent(unknown.nodeId())
                    && DisconnectWait.with(unknown, job)
                            .filter(DisconnectWait::replacesMeanwhile)
                            .isPresent()
                    && draft.hasRoom()) {
                JobOutline version = gate.keepsVersions()
                        ? planning.state().version(unknown.jobVersion()).orElse(job)
                        : job;
                placer.standIn(unknown, slot.vacancy().following(unknown, version, null), gate.joins());
                report.placed++;
            }
        }
    }

    /** A canary takes the index of an outdated allocation, which it replaces when it is promoted. */
    private Slots canarySlots(DeploymentGate gate) {
        List<Allocation> allocations = draft.allocations(group.name());
        List<Allocation> canaries = allocations.stream()
                .filter(each -> each.isCanary() && Objects.equals(each.deploymentId(), gate.joins()))
                .toList();
        // An index counts even if its allocation has ended, since its successor will have the same version.
        Set<Integer> upToDate = allocations.stream()
                .filter(each -> !each.isCanary() && each.jobVersion() == job.version())
                .map(Allocation::index)
                .collect(Collectors.toSet());
        IntStream taken = canaries.stream().mapToInt(Allocation::index);
        IntStream toReplace = outdated.stream().mapToInt(slot -> slot.vacancy().index());
        IntStream indexes = IntStream.concat(IntStream.concat(taken, toReplace), IntStream.range(0, Integer.MAX_VALUE))
                .filter(index -> !upToDate.contains(index))
                .distinct()
                .limit(gate.canaries());
        return Slots.byIndex(job, indexes, true, canaries);
    }
}

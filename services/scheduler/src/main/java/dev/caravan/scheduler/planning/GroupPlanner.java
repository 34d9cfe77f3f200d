package dev.caravan.scheduler.planning;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.deployment.GroupRollout;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.job.UpdateStrategy;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.deployments.DeploymentProgress;
import dev.caravan.scheduler.health.AllocationHealth;
import dev.caravan.scheduler.placement.Placer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A group planner brings one group to what its job wants, as far as the deployment allows just now. */
abstract sealed class GroupPlanner permits CountedGroupPlanner, PerNodeGroupPlanner {
    /** No commit that wakes the job announces that a pending allocation has started. */
    static final Duration START_WATCH = Duration.ofSeconds(2);

    final PlanContext planning;
    final JobOutline job;
    final PlanDraft draft;
    final GroupOutline group;
    final GroupReport report = new GroupReport();
    final GroupPlacer placer;
    final Slots slots;

    /** The outdated slots are in the order of their replacement. */
    final List<Slots.Slot> outdated = new ArrayList<>();

    private final List<Allocation> updatable = new ArrayList<>();

    GroupPlanner(PlanContext planning, GroupOutline group, Slots slots) {
        this.planning = planning;
        this.job = planning.job();
        this.draft = planning.draft();
        this.group = group;
        this.slots = slots;
        placer = new GroupPlacer(planning, group.name(), report);
    }

    static GroupPlanner of(PlanContext planning, GroupOutline group) {
        return switch (planning.job().type()) {
            case SERVICE, BATCH -> new CountedGroupPlanner(planning, group);
            case SYSTEM, SYSBATCH -> new PerNodeGroupPlanner(planning, group);
        };
    }

    /** Returns how many canaries a deployment that begins now is to have, given that something is outdated. */
    abstract int canaries(UpdateStrategy update);

    /** Returns how many healthy allocations make the group's rollout complete. */
    abstract int total();

    /**
     * Returns the indexes whose occupants a canary is to replace, and which therefore must not take the same version in
     * place.
     */
    abstract Set<Integer> indexesOfCanaries();

    /** Fills the vacant slots, and replaces what is outdated. */
    abstract void place(DeploymentGate gate);

    final String name() {
        return group.name();
    }

    /** Stops what has no slot. All groups do so before any places, so that placement sees only what stays. */
    final void stopSurplus() {
        for (Allocation allocation : slots.surplus()) {
            if (draft.hasRoom()) {
                draft.stop(allocation, StopReasons.NOT_NEEDED);
            }
        }
    }

    /** Sorts the running allocations of earlier versions into those that can be updated in place and the rest. */
    final void findOutdated() {
        var earlier = new LinkedHashMap<AllocId, Slots.Slot>();
        for (Slots.Slot slot : slots.all()) {
            Allocation occupant = slot.running();
            if (occupant != null) {
                report.running++;
                // An unknown allocation could not be told of a change, and may not be replaced for one.
                if (occupant.jobVersion() != job.version() && occupant.clientStatus() != ClientStatus.UNKNOWN) {
                    earlier.put(occupant.id(), slot);
                }
            }
        }
        if (earlier.isEmpty()) {
            return;
        }
        List<Allocation> others = draft.live().stream()
                .filter(each -> !earlier.containsKey(each.id()) && !each.isHandingOver())
                .toList();
        Placer rules = planning.placer(job, group, 0, others);
        Set<Integer> promised = indexesOfCanaries();
        for (Slots.Slot slot : earlier.values()) {
            Allocation occupant = Objects.requireNonNull(slot.occupant());
            if (occupant.replacementHash().equals(group.replacementHash())
                    && !promised.contains(occupant.index())
                    && rules.tolerates(occupant)) {
                rules.countForDistinct(occupant, 1);
                updatable.add(occupant);
            } else {
                outdated.add(slot);
            }
        }
        outdated.sort(Comparator.comparing(slot -> ReplacementOrder.of(Objects.requireNonNull(slot.occupant()))));
    }

    /**
     * Returns the group's part in a deployment that begins now. Canaries are for replacing: a first version or a change
     * in place has none.
     */
    final Optional<GroupRollout> rollout() {
        return DeploymentProgress.strategy(job, group)
                .filter(_ -> !slots.all().isEmpty())
                .map(update -> DeploymentProgress.begin(update, total(), outdated.isEmpty() ? 0 : canaries(update)));
    }

    final GroupReport plan(DeploymentGate gate) {
        for (Allocation allocation : updatable) {
            if (draft.hasRoom()) {
                draft.updateInPlace(allocation, job, planning.evaluations().planEvalId(), gate.joins());
                report.updatedInPlace++;
            }
        }
        place(gate);
        return report;
    }

    /**
     * Returns how many allocations it set out to place.
     *
     * @param hold why no new instance may start, if none may
     */
    final int refill(List<Slots.Slot> candidates, DeploymentGate gate, @Nullable String hold) {
        var succession = new SuccessorRule(planning, group, report, gate);
        int wanted = 0;
        for (Slots.Slot slot : candidates) {
            Vacancy vacancy = slot.running() != null || draft.isCutShort()
                    ? null
                    : succession.of(slot).orElse(null);
            if (vacancy != null && vacancy.previous() == null && hold != null) {
                report.note("new instances of group \"" + group.name() + "\" wait: " + hold);
            } else if (vacancy != null && draft.hasRoom()) {
                placer.fill(vacancy, gate.joins());
                wanted++;
            }
        }
        return wanted;
    }

    /**
     * Returns how many outdated allocations may be replaced now. With {@code max_parallel = 3} and 10 slots, of which 5
     * are outdated, 3 new and healthy, 1 new and unjudged and 1 empty, 2 are in flux and the answer is 1.
     *
     * @param counted the slots that should be serving
     */
    final long replaceableNow(List<Slots.Slot> counted, DeploymentGate gate) {
        long inFlux = counted.size()
                - outdated.size()
                - counted.stream().filter(slot -> isProven(slot, gate)).count();
        return DeploymentProgress.strategy(job, group)
                .map(update -> update.maxParallel() - inFlux)
                .orElse(Long.MAX_VALUE);
    }

    final void replaceOutdated(long replaceableNow, boolean canary, DeploymentGate gate) {
        for (Slots.Slot slot : outdated) {
            if (report.replaced >= replaceableNow || !draft.hasRoom()) {
                // Outside a deployment no verdict will come, and a start is all that the next one waits for.
                if (gate.joins() == null
                        && draft.allocations(group.name()).stream()
                                .anyMatch(each -> each.isLive() && each.clientStatus() == ClientStatus.PENDING)) {
                    draft.lookAgain(planning.now().plus(START_WATCH));
                }
                return;
            }
            Allocation old = Objects.requireNonNull(slot.occupant());
            report.replaced++;
            // If this one cannot be replaced, no sounder one is taken down in its stead.
            if (!placer.replace(old, slot.vacancy().asCanary(canary).following(old, job, null), gate.joins())) {
                return;
            }
        }
    }

    private boolean isProven(Slots.Slot slot, DeploymentGate gate) {
        Allocation occupant = slot.running();
        if (occupant == null || occupant.jobVersion() != job.version()) {
            return false;
        }
        return gate.joins() == null
                ? occupant.clientStatus() == ClientStatus.RUNNING
                : AllocationHealth.isJudgedHealthy(occupant);
    }
}

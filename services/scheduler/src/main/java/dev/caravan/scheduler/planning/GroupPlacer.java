package dev.caravan.scheduler.planning;

import dev.caravan.model.alloc.AllocMetrics;
import dev.caravan.model.alloc.AllocMetricsBuilder;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.AllocationBuilder;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.job.JobType;
import dev.caravan.model.node.Node;
import dev.caravan.scheduler.fleet.FleetHost;
import dev.caravan.scheduler.placement.Placer;
import dev.caravan.scheduler.placement.Preemption;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A group placer turns one group's vacancies into placements, or into the reasons why there are none. Each method's
 * {@code deployment} is the one that the new allocation joins, if it is of the current version.
 */
final class GroupPlacer {
    private static final Duration OUTCOME_DUE = Duration.ofSeconds(1);

    private final PlanContext planning;
    private final PlanDraft draft;
    private final String group;
    private final GroupReport report;
    private final PlacerSet placers;
    private final Set<Placer> wanting = new HashSet<>();
    private final Set<NodeId> rejectingNodes = new LinkedHashSet<>();
    private @Nullable Set<Integer> departing;

    GroupPlacer(PlanContext planning, String group, GroupReport report) {
        this.planning = planning;
        this.draft = planning.draft();
        this.group = group;
        this.report = report;
        placers = new PlacerSet(planning, group);
    }

    /** Returns whether it was placed. */
    boolean fill(Vacancy vacancy, @Nullable DeploymentId deployment) {
        Allocation previous = vacancy.previous();
        Placer.Outcome outcome = placers.find(vacancy);
        switch (outcome) {
            case Placer.Found found -> {
                if (previous != null && vacancy.tracker() != null) {
                    draft.stop(previous, StopReasons.RESCHEDULED);
                }
                place(vacancy, found, deployment);
            }
            case Placer.NotFound(AllocMetrics why) -> {
                if (!await(vacancy, why, fitsAfterPrevious(vacancy)) && vacancy.node() != null) {
                    rejectingNodes.add(vacancy.node());
                }
            }
        }
        return outcome instanceof Placer.Found;
    }

    /**
     * Stops a running allocation for a new one, but only if the new one has somewhere to go. If that is the old one's
     * room, it is placed by a later plan, once the old one has gone.
     *
     * @return whether the old one is stopped
     */
    boolean replace(Allocation old, Vacancy vacancy, @Nullable DeploymentId deployment) {
        placers.of(vacancy);
        placers.count(old, -1);
        Placer.Outcome outcome = placers.find(vacancy);
        boolean possible = outcome instanceof Placer.Found || fitsAfterPrevious(vacancy);
        if (possible) {
            draft.stop(old, StopReasons.UPDATING);
        }
        switch (outcome) {
            case Placer.Found found -> place(vacancy, found, deployment);
            case Placer.NotFound(AllocMetrics why) -> await(vacancy, why, possible);
        }
        if (!possible) {
            placers.count(old, 1);
        }
        return possible;
    }

    /** Only one of the two will stay, so the distinct rules do not hold the unknown one against its replacement. */
    void standIn(Allocation unknown, Vacancy vacancy, @Nullable DeploymentId deployment) {
        placers.of(vacancy);
        placers.count(unknown, -1);
        if (fill(vacancy, deployment)) {
            placers.countForDistinct(unknown, 1);
        } else {
            placers.count(unknown, 1);
        }
    }

    /**
     * Places the replacement of an allocation on a draining node. With nowhere to go, the old one stays as it is.
     *
     * @param beside whether the old one may run on until the new one is healthy
     * @param mayStopFirst whether it may be stopped at once, if it may not or if a distinct rule forbids the pair
     * @return whether the replacement is placed
     */
    boolean migrate(
            Allocation old, Vacancy vacancy, boolean beside, boolean mayStopFirst, @Nullable DeploymentId deployment) {
        Node draining =
                Objects.requireNonNull(planning.fleet().host(old.nodeId())).node();
        placers.of(vacancy);
        placers.countForRanking(old, -1);
        if (beside && placers.find(vacancy) instanceof Placer.Found found) {
            draft.migrate(old, draining);
            place(vacancy, found, deployment);
            return true;
        }
        placers.countForDistinct(old, -1);
        Placer.Outcome outcome = placers.find(vacancy);
        if (mayStopFirst && outcome instanceof Placer.Found found) {
            draft.migrate(old, draining);
            draft.stop(old, StopReasons.MIGRATING);
            place(vacancy, found, deployment);
            return true;
        }
        if (outcome instanceof Placer.NotFound(AllocMetrics why)) {
            await(vacancy, why, false);
        }
        placers.count(old, 1);
        return false;
    }

    /**
     * Returns how many vacancies that are bound to a node were rejected by it, other than for allocations that are
     * leaving.
     */
    int rejectedOutright() {
        return rejectingNodes.size();
    }

    boolean wasRejectedOutright(Vacancy vacancy) {
        return rejectingNodes.contains(vacancy.node());
    }

    /** Each of those vacancies asked its own node alone, so their reasons are gathered here. */
    void explainRejectingNodes() {
        List<FleetHost> hosts = rejectingNodes.stream()
                .map(planning.fleet()::host)
                .filter(Objects::nonNull)
                .toList();
        if (!hosts.isEmpty()
                && placers.of(planning.job(), 0).findAmong(hosts) instanceof Placer.NotFound(AllocMetrics why)) {
            report.explain(why);
        }
    }

    /** Reports why a group has no place when every node's description excludes it. */
    void explainNoNode() {
        if (placers.of(planning.job(), 0).findAmong(planning.fleet().hosts())
                instanceof Placer.NotFound(AllocMetrics why)) {
            unplaced(new Vacancy(0, null, planning.job(), false, null, null), why, false);
        }
    }

    private boolean fitsAfterPrevious(Vacancy vacancy) {
        return vacancy.previous() != null && placers.of(vacancy).fitsAfter(vacancy.previous());
    }

    private void place(Vacancy vacancy, Placer.Found found, @Nullable DeploymentId deployment) {
        Allocation previous = vacancy.previous();
        var placed = allocation(vacancy, found.host(), found.resources()).metrics(found.metrics());
        if (deployment != null && vacancy.version().version() == planning.job().version()) {
            placed.deploymentId(deployment).deploymentStatus(DeploymentStatus.unjudged(vacancy.canary()));
        }
        Optional.ofNullable(previous).map(Allocation::id).ifPresent(placed::previousAllocation);
        placed.arriving(isMove(vacancy));
        Optional.ofNullable(vacancy.tracker()).ifPresent(placed::rescheduleTracker);
        List<AllocId> victims =
                planning.plannedFleet().victimsOf(planning.state().key(), found.host());
        Allocation allocation =
                placed.preemptedAllocations(victims.isEmpty() ? null : victims).build();
        charge(found.host(), allocation);
        draft.place(allocation, found.host().node(), previous);
    }

    /**
     * Returns whether the vacancy goes on with a drain's move. The original may still run though its first replacement
     * has been collected.
     */
    private boolean isMove(Vacancy vacancy) {
        if (planning.job().type() != JobType.SERVICE || vacancy.canary()) {
            return false;
        }
        if (departing == null) {
            departing = draft.allocations(group).stream()
                    .filter(each -> each.isLive() && each.desiredTransition().migrate())
                    .map(Allocation::index)
                    .collect(Collectors.toSet());
        }
        Allocation previous = vacancy.previous() == null ? null : draft.latest(vacancy.previous());
        return departing.contains(vacancy.index())
                || (previous != null && (previous.desiredTransition().migrate() || previous.arriving()));
    }

    /** Returns whether the vacancy waits only for allocations to leave: its predecessor, or those that it evicts. */
    private boolean await(Vacancy vacancy, AllocMetrics why, boolean afterPrevious) {
        Optional<FleetHost> freed = afterPrevious ? Optional.empty() : preempt(vacancy);
        boolean handover = afterPrevious || freed.isPresent();
        unplaced(vacancy, freed.map(host -> awaitingVictims(why, host)).orElse(why), handover);
        return handover;
    }

    private Optional<FleetHost> preempt(Vacancy vacancy) {
        Preemption preemption = placers.of(vacancy).preemption();
        if (preemption == null) {
            return Optional.empty();
        }
        FleetHost only = vacancy.node() == null ? null : planning.fleet().host(vacancy.node());
        Optional<Preemption.Choice> chosen = preemption.choose(only, vacancy.previous());
        chosen.ifPresent(choice -> {
            draft.preempt(choice.host(), choice.victims());
            report.preempted += choice.victims().size();
            choice.victims()
                    .forEach(victim -> report.note("preempts allocations of "
                            + victim.jobKey().toldTo(planning.job().namespace())));
            // The room is spoken for, so that the next vacancy evicts its own victims.
            charge(
                    choice.host(),
                    allocation(vacancy, choice.host(), choice.resources()).build());
        });
        if (chosen.isEmpty() && preemption.sawUncommitted()) {
            draft.lookAgain(planning.now().plus(OUTCOME_DUE));
        }
        return chosen.map(Preemption.Choice::host);
    }

    private static AllocMetrics awaitingVictims(AllocMetrics why, FleetHost host) {
        var reason = new AllocMetrics.Reason(
                "waits for preempted allocations of lower priority to exit",
                1,
                List.of(host.node().name()),
                "");
        return AllocMetricsBuilder.builder(why).reasons(List.of(reason)).build();
    }

    private AllocationBuilder allocation(Vacancy vacancy, FleetHost host, AllocatedResources resources) {
        return Allocation.of(
                        vacancy.version(), vacancy.version().group(group).orElseThrow(), vacancy.index(), host.node())
                .id(AllocId.random(planning.inputs().random()))
                .evalId(planning.evaluations().planEvalId())
                .allocatedResources(resources);
    }

    private void charge(FleetHost host, Allocation allocation) {
        planning.plannedFleet().charge(host, allocation);
        placers.count(allocation, 1);
    }

    private void unplaced(Vacancy vacancy, AllocMetrics why, boolean handover) {
        report.unplaced(why, handover);
        if (handover) {
            draft.awaitHandover();
        }
        Placer placer = placers.of(vacancy);
        if (wanting.add(placer)) {
            draft.want(placer.want());
        }
    }
}

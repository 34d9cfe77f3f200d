package dev.caravan.scheduler.deployments;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.GroupRollout;
import dev.caravan.model.deployment.GroupRolloutBuilder;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.scheduler.health.AllocationHealth;
import dev.caravan.scheduler.state.JobState;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * This record says how far one group of a deployment has come.
 *
 * @param allocations all of the group's, of whatever version
 */
record GroupProgress(GroupOutline group, GroupRollout rollout, List<Allocation> allocations, List<Allocation> members) {
    /** Counts afresh, and moves the progress deadline on with each healthy verdict. */
    static GroupProgress of(
            Deployment deployment, GroupOutline group, GroupRollout before, List<Allocation> allocations, Instant now) {
        List<Allocation> members = allocations.stream()
                .filter(each -> deployment.id().equals(each.deploymentId()))
                .toList();
        var canaries = new LinkedHashSet<>(before.placedCanaries());
        members.stream().filter(Allocation::isCanary).forEach(canary -> canaries.add(canary.id()));
        List<Allocation> healthy = members.stream()
                .filter(each -> each.isLive() && AllocationHealth.isJudgedHealthy(each))
                .filter(each -> !each.isHandingOver() && each.clientStatus() != ClientStatus.UNKNOWN)
                .toList();
        Instant by = Objects.requireNonNullElse(before.requireProgressBy(), now.plus(before.progressDeadline()));
        for (Allocation each : healthy) {
            Instant at = Objects.requireNonNull(each.deploymentStatus()).timestamp();
            if (at != null) {
                Instant extended = at.plus(before.progressDeadline());
                by = extended.isAfter(by) ? extended : by;
            }
        }
        GroupRollout counted = GroupRolloutBuilder.builder(before)
                .placedCanaries(List.copyOf(canaries))
                .placedAllocs(members.size())
                .healthyAllocs(healthy.size())
                .unhealthyAllocs((int) members.stream()
                        .filter(AllocationHealth::isJudgedUnhealthy)
                        .count())
                .requireProgressBy(before.progressDeadline().isZero() ? null : by)
                .build();
        return new GroupProgress(group, counted, allocations, members);
    }

    /** Returns whether the group is done, or has nothing to do until it is promoted. */
    boolean isAtRest() {
        if (!rollout.isAwaitingPromotion()) {
            return rollout.healthyAllocs() >= rollout.desiredTotal();
        }
        // Allocations that were updated in place count as healthy too, but prove nothing about the new version.
        return members.stream()
                        .filter(each -> each.isCanary() && each.isLive() && AllocationHealth.isJudgedHealthy(each))
                        .count()
                >= rollout.desiredCanaries();
    }

    /**
     * Returns the allocations whose Consul the group waits for: for check results, or to let go of an ended
     * allocation's ports.
     */
    List<Allocation> waitingOnConsul() {
        Stream<Allocation> leaving = allocations.stream()
                .filter(each -> each.clientStatus().isTerminal()
                        && each.clientStatus() != ClientStatus.LOST
                        && !each.isSettled());
        Stream<Allocation> arriving = members.stream()
                .filter(each ->
                        HealthJudge.dependsOnConsul(group) && each.isLive() && !AllocationHealth.isJudgedHealthy(each));
        return Stream.concat(arriving, leaving).toList();
    }

    /** Says why the group has not got further, from the allocation that explains it best. */
    String obstacle(JobState state, Instant now) {
        Optional<Allocation> judged = members.stream()
                .filter(AllocationHealth::isJudgedUnhealthy)
                .max(Comparator.comparingLong(Allocation::createIndex));
        if (judged.isPresent()) {
            return named(judged.get())
                    + Objects.requireNonNull(judged.get().deploymentStatus()).reason();
        }
        return members.stream()
                .filter(Allocation::awaitsVerdict)
                .findFirst()
                .map(waiting -> named(waiting) + HealthJudge.lacking(state, group, waiting, now))
                .or(() -> unplaced(state))
                .orElse("group \"" + group.name() + "\" has only " + rollout.healthyAllocs() + " healthy allocations");
    }

    private Optional<String> unplaced(JobState state) {
        return state.openEvaluations().stream()
                .map(evaluation -> evaluation.failedTgAllocs().get(group.name()))
                .filter(Objects::nonNull)
                .flatMap(metrics -> metrics.reasons().stream())
                .findFirst()
                .map(reason -> "group \"" + group.name() + "\" cannot be placed: " + reason.text());
    }

    private static String named(Allocation allocation) {
        return allocation.name() + " (" + allocation.id().value().substring(0, 8) + "): ";
    }
}

package dev.caravan.api.features.scaling;

import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.ScalingHistory;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A scale status is what {@code GET /v1/job/:id/scale} answers. */
public record ScaleStatus(
        String jobId,
        String namespace,
        long jobCreateIndex,
        long jobModifyIndex,
        boolean jobStopped,
        Map<String, Group> taskGroups) {

    public record Group(
            int desired, int placed, long running, long healthy, long unhealthy, List<ScalingHistory.Entry> events) {}

    public static ScaleStatus of(State state, JobOutline job) {
        Map<String, List<Allocation>> live = state.table(Kind.ALLOCATION)
                .ofJob(job.key())
                .filter(Allocation::isLive)
                .collect(Collectors.groupingBy(Allocation::taskGroup));
        var groups = new TreeMap<String, Group>();
        for (GroupOutline group : job.taskGroups()) {
            List<Allocation> placed = live.getOrDefault(group.name(), List.of());
            groups.put(
                    group.name(),
                    new Group(
                            group.count(),
                            placed.size(),
                            placed.stream()
                                    .filter(it -> it.clientStatus() == ClientStatus.RUNNING)
                                    .count(),
                            judged(placed, DeploymentStatus::isJudgedHealthy),
                            judged(placed, DeploymentStatus::isJudgedUnhealthy),
                            state.table(Kind.SCALING)
                                    .ofJob(job.key())
                                    .flatMap(history -> history.entries().stream())
                                    .filter(entry -> entry.group().equals(group.name()))
                                    .toList()));
        }
        return new ScaleStatus(job.id(), job.namespace(), job.createIndex(), job.jobModifyIndex(), job.stop(), groups);
    }

    private static long judged(List<Allocation> allocations, Predicate<DeploymentStatus> verdict) {
        return allocations.stream()
                .flatMap(it -> Stream.ofNullable(it.deploymentStatus()))
                .filter(verdict)
                .count();
    }
}

package dev.caravan.api.features.planning;

import dev.caravan.api.features.allocations.AllocationStub;
import dev.caravan.api.features.jobs.Submission;
import dev.caravan.events.plan.DryRun;
import dev.caravan.jobspec.diff.JobDiff;
import dev.caravan.jobspec.diff.JobDiffs;
import dev.caravan.jobspec.periodic.LaunchTimes;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.AllocMetrics;
import dev.caravan.model.outline.JobOutline;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A plan reply is what {@code job plan} is told. */
public record PlanReply(
        long jobModifyIndex,
        @Nullable JobDiff diff,
        Annotations annotations,
        @Nullable Map<String, AllocMetrics> failedTgAllocs,
        @Nullable Instant nextPeriodicLaunch,
        String warnings,
        long index) {

    public record Annotations(
            Map<String, DryRun.GroupUpdates> desiredTgUpdates, List<AllocationStub> preemptedAllocs) {}

    public static PlanReply of(State state, Submission submission, Optional<JobDiff> diff, DryRun.Result result) {
        var actions = new HashMap<String, Map<String, Long>>();
        result.updates().forEach((group, updates) -> actions.put(group, actions(updates)));
        return new PlanReply(
                state.job(submission.outline().key())
                        .map(JobOutline::jobModifyIndex)
                        .orElse(0L),
                diff.map(it -> JobDiffs.annotate(it, actions)).orElse(null),
                new Annotations(
                        result.updates(),
                        result.preempted().stream()
                                .flatMap(id -> state.allocation(id).stream())
                                .map(it -> AllocationStub.of(it, false, false))
                                .toList()),
                result.failures().isEmpty() ? null : result.failures(),
                Optional.ofNullable(submission.job().periodic())
                        .flatMap(it -> new LaunchTimes(it).after(Instant.now()))
                        .orElse(null),
                submission.warningText(),
                state.index());
    }

    private static Map<String, Long> actions(DryRun.GroupUpdates updates) {
        return Map.of(
                "ignore", (long) updates.ignore(),
                "create", (long) updates.place(),
                "migrate", (long) updates.migrate(),
                "destroy", (long) updates.stop(),
                "in-place update", (long) updates.inPlaceUpdate(),
                "create/destroy update", (long) updates.destructiveUpdate(),
                "canary", (long) updates.canary());
    }
}

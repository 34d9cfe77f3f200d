package dev.caravan.scheduler.planning;

import dev.caravan.events.plan.Step;
import dev.caravan.model.alloc.AllocMetrics;
import dev.caravan.model.alloc.AllocMetricsBuilder;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.EvaluationBuilder;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.json.Json;
import dev.caravan.scheduler.state.JobState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This class updates the evaluations that a decision answers. One decision answers all of a job's that are due, and
 * makes its own if it acts unasked.
 */
final class EvaluationUpdates {
    private static final int NOTES = 5;

    /** Two evaluations of a plan carry the failures, and must fit beside its placements. */
    private static final int FAILURE_BYTES = 32 * 1024;

    private final JobState state;
    private final PlanDraft draft;
    private final Trigger cause;
    private final Instant now;
    private final RandomGenerator random;
    private final List<Evaluation> due = new ArrayList<>();
    private final List<Evaluation> blocked = new ArrayList<>();
    private final Map<EvalId, Evaluation> unclaimedFollowUps = new LinkedHashMap<>();
    private final EvalId planEvalId;

    EvaluationUpdates(JobState state, PlanDraft draft, Trigger cause, PlannerInputs inputs) {
        this.state = state;
        this.draft = draft;
        this.cause = cause;
        this.now = inputs.now();
        this.random = inputs.random();
        for (Evaluation open : state.openEvaluations()) {
            Instant until = open.waitUntil();
            if (open.status() == EvalStatus.BLOCKED) {
                blocked.add(open);
            } else if (until == null || !until.isAfter(now)) {
                due.add(open);
            } else {
                draft.lookAgain(until);
                unclaimedFollowUps.put(open.id(), open);
            }
        }
        due.sort(Comparator.comparingLong(Evaluation::createIndex).reversed());
        planEvalId = !due.isEmpty()
                ? due.getFirst().id()
                : !blocked.isEmpty() ? blocked.getFirst().id() : EvalId.random(random);
    }

    /** Returns the evaluation that the plan's allocations name. */
    EvalId planEvalId() {
        return planEvalId;
    }

    /** Returns whether a failed allocation's wait is over. If not, a delayed evaluation stands for it. */
    boolean isDue(Allocation failed, Instant at) {
        if (failed.desiredTransition().forceReschedule()) {
            return true;
        }
        if (failed.followupEvalId() != null) {
            return unclaimedFollowUps.remove(failed.followupEvalId()) == null;
        }
        if (at.isAfter(now) && draft.hasRoom()) {
            draft.followUp(
                    failed,
                    fresh(EvalId.random(random), Trigger.ALLOC_FAILURE)
                            .statusDescription("created for delayed rescheduling")
                            .previousEval(planEvalId)
                            .waitUntil(at)
                            .build());
        }
        return !at.isAfter(now);
    }

    /** Fails the evaluations that are due without doing what they ask. */
    void fail(String why) {
        for (Evaluation evaluation : due) {
            putIfRoom(evaluation.withStatus(EvalStatus.FAILED).withStatusDescription(why));
        }
    }

    /** @param remarks said on the evaluations, besides the groups' notes */
    void answer(Map<String, GroupReport> reports, @Nullable DeploymentId deployment, List<String> remarks) {
        boolean unasked = due.isEmpty() && blocked.isEmpty() && state.job() != null;
        if (draft.isCutShort()) {
            if (unasked) {
                put(fresh(planEvalId, cause).build());
            }
            return;
        }
        Map<String, AllocMetrics> shortfalls = metrics(reports, GroupReport::shortfall);
        List<String> notes = reports.values().stream()
                .flatMap(report -> report.notes().stream())
                .limit(NOTES)
                .toList();
        // When the wait for room ends and the job still waits, the notes must take the place of its reasons.
        boolean unblocks = !blocked.isEmpty() && shortfalls.isEmpty();
        boolean owesNotes = !notes.isEmpty() && (unblocks || cause == Trigger.ALLOC_FAILURE);
        boolean eventful = draft.movesAllocations() || owesNotes;
        var answered = new ArrayList<>(due);
        if (unasked && (eventful || !shortfalls.isEmpty())) {
            answered.add(fresh(planEvalId, cause).build());
        } else if (due.isEmpty() && !blocked.isEmpty() && eventful) {
            answered.add(blocked.removeFirst());
        }
        Map<String, Integer> queued = new LinkedHashMap<>();
        reports.forEach((group, report) -> queued.put(group, report.queued()));
        EvalId stillBlocked = block(shortfalls, queued, answered.isEmpty());
        Map<String, AllocMetrics> failures = metrics(reports, GroupReport::failure);
        String description = String.join(
                "; ", Stream.concat(remarks.stream(), notes.stream()).toList());
        for (Evaluation evaluation : answered) {
            if (evaluation.id().equals(planEvalId) || draft.hasRoom()) {
                var complete = EvaluationBuilder.builder(evaluation)
                        .status(EvalStatus.COMPLETE)
                        .statusDescription(description)
                        .failedTgAllocs(failures)
                        .queuedAllocations(queued);
                Optional.ofNullable(deployment).ifPresent(complete::deploymentId);
                Optional.ofNullable(stillBlocked).ifPresent(complete::blockedEval);
                put(complete.build());
            }
        }
        unclaimedFollowUps
                .values()
                .forEach(each -> putIfRoom(canceled(each, "the allocation is no longer to be rescheduled")));
    }

    /** Leaves one blocked evaluation if anything waits for room, and none otherwise. */
    private @Nullable EvalId block(
            Map<String, AllocMetrics> shortfalls, Map<String, Integer> queued, boolean keepExisting) {
        Evaluation kept = keepExisting && !shortfalls.isEmpty() && !blocked.isEmpty() ? blocked.removeFirst() : null;
        blocked.forEach(each -> put(canceled(each, "a later evaluation has taken its place")));
        if (kept != null) {
            if (!withoutNearest(kept.failedTgAllocs()).equals(withoutNearest(shortfalls))) {
                put(kept.withFailedTgAllocs(shortfalls).withQueuedAllocations(queued));
            }
            return kept.id();
        }
        if (shortfalls.isEmpty()) {
            return null;
        }
        EvalId id = EvalId.random(random);
        put(fresh(id, Trigger.QUEUED_ALLOCS)
                .status(EvalStatus.BLOCKED)
                .statusDescription("created to place remaining allocations")
                .previousEval(planEvalId)
                .failedTgAllocs(shortfalls)
                .queuedAllocations(queued)
                .build());
        return id;
    }

    /** Leaves out how near the best node came, which changes with every placement in the cluster. */
    private static Map<String, AllocMetrics> withoutNearest(Map<String, AllocMetrics> failures) {
        var withoutNearest = new HashMap<>(failures);
        withoutNearest.replaceAll((_, metrics) -> metrics.nodesExhausted() > 0
                ? AllocMetricsBuilder.builder(metrics).reasons(List.of()).build()
                : metrics);
        return withoutNearest;
    }

    /** In a job with very many groups that fail, the later ones are left to their queued counts. */
    private static Map<String, AllocMetrics> metrics(
            Map<String, GroupReport> reports, Function<GroupReport, Optional<AllocMetrics>> which) {
        var found = new LinkedHashMap<String, AllocMetrics>();
        int bytes = 0;
        for (var report : reports.entrySet()) {
            AllocMetrics metrics = which.apply(report.getValue()).orElse(null);
            if (metrics != null && bytes < FAILURE_BYTES) {
                found.put(report.getKey(), metrics);
                bytes += Json.bytes(metrics).length;
            }
        }
        return found;
    }

    private EvaluationBuilder fresh(EvalId id, Trigger trigger) {
        return EvaluationBuilder.builder(Evaluation.pending(id, Objects.requireNonNull(state.job()), trigger));
    }

    private static Evaluation canceled(Evaluation evaluation, String why) {
        return EvaluationBuilder.builder(evaluation)
                .status(EvalStatus.CANCELED)
                .statusDescription(why)
                .failedTgAllocs(Map.of())
                .queuedAllocations(Map.of())
                .build();
    }

    private void putIfRoom(Evaluation evaluation) {
        if (draft.hasRoom()) {
            put(evaluation);
        }
    }

    private void put(Evaluation evaluation) {
        draft.add(new Step.PutEvaluation(evaluation));
    }
}

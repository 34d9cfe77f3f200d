package dev.caravan.ledger.allocations;

import dev.caravan.ledger.evaluations.EvaluationRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.AllocationBuilder;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import java.util.List;
import java.util.Objects;

/** These rules evict allocations for a job of higher priority. */
public final class PreemptionRules {
    private PreemptionRules() {}

    public static void evict(Draft draft, AllocId id, JobKey preemptor) {
        Allocation victim = AllocationWriter.existing(draft, id);
        int priority = draft.state().existingJob(preemptor).priority();
        Allocation evicted = AllocationBuilder.builder(victim)
                .desiredStatus(DesiredStatus.EVICT)
                .desiredDescription(
                        "Preempted by " + preemptor.toldTo(victim.namespace()) + ", of priority " + priority)
                .preemptedByJob(preemptor)
                .build();
        AllocationWriter.decide(draft, evicted, Cause.ALLOCATION_DESIRED);
        draft.state()
                .job(victim.jobKey())
                .filter(job -> !isOwedAnEvaluation(draft, job))
                .ifPresent(job -> EvaluationRules.create(draft, job, Trigger.PREEMPTION));
    }

    /** One is enough for all of a job's victims in one commit. */
    private static boolean isOwedAnEvaluation(Draft draft, JobOutline job) {
        return draft.state()
                .table(Kind.EVALUATION)
                .ofJob(job.key())
                .anyMatch(it -> it.createIndex() == draft.index()
                        && it.status() == EvalStatus.PENDING
                        && it.triggeredBy() == Trigger.PREEMPTION);
    }

    /** Its victims have ended by now, and some may have been collected. */
    static void credit(Draft draft, Allocation placed) {
        for (AllocId id : Objects.requireNonNullElse(placed.preemptedAllocations(), List.<AllocId>of())) {
            draft.state()
                    .allocation(id)
                    .ifPresent(victim -> AllocationWriter.report(draft, victim.withPreemptedByAllocation(placed.id())));
        }
    }
}

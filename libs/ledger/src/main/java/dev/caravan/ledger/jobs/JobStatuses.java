package dev.caravan.ledger.jobs;

import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.JobStatus;

/** This class derives a job's status, which is never set, from its allocations and evaluations. */
public final class JobStatuses {
    private JobStatuses() {}

    public static void refresh(Draft draft, JobKey key) {
        draft.state().job(key).ifPresent(job -> {
            JobStatus status = of(draft.state(), job);
            if (status != job.status()) {
                draft.put(Kind.JOB, job.withStatus(status).withModifyIndex(draft.index()), Cause.EVALUATION_UPDATED);
            }
        });
    }

    public static JobStatus of(State state, JobOutline job) {
        if (job.stop()) {
            return JobStatus.DEAD;
        }
        if (job.isTemplate() || state.table(Kind.ALLOCATION).ofJob(job.key()).anyMatch(Allocation::isLive)) {
            return JobStatus.RUNNING;
        }
        boolean waiting = state.table(Kind.EVALUATION)
                .ofJob(job.key())
                .anyMatch(it -> !it.status().isTerminal());
        return waiting ? JobStatus.PENDING : JobStatus.DEAD;
    }
}

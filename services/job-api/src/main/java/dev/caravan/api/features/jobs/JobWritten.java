package dev.caravan.api.features.jobs;

import dev.caravan.api.store.Write;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.id.EvalId;
import org.jspecify.annotations.Nullable;

/** This record is the reply to a request that changed a job. */
public record JobWritten(
        @Nullable EvalId evalId, long evalCreateIndex, long jobModifyIndex, String warnings, long index) {
    public static JobWritten of(Write.Done<JobRules.Result> done, String warnings) {
        Evaluation evaluation = done.value().evaluation();
        return new JobWritten(
                evaluation == null ? null : evaluation.id(),
                evaluation == null ? 0 : evaluation.createIndex(),
                done.value().job().jobModifyIndex(),
                warnings,
                done.index());
    }
}

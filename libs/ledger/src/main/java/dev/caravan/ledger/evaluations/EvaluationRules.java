package dev.caravan.ledger.evaluations;

import dev.caravan.ledger.state.Draft;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.EvaluationBuilder;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Nanos;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import java.util.Collection;
import java.util.LinkedHashSet;

/** These rules write evaluations. */
public final class EvaluationRules {
    private EvaluationRules() {}

    public static Evaluation create(Draft draft, JobOutline job, Trigger trigger) {
        return put(draft, Evaluation.pending(EvalId.random(draft.random()), job, trigger));
    }

    /** Makes one for each of the jobs, which have lost allocations on the node. */
    public static void afterNodeUpdate(Draft draft, NodeId node, Collection<JobKey> jobs) {
        for (JobKey key : new LinkedHashSet<>(jobs)) {
            draft.state()
                    .job(key)
                    .map(job -> Evaluation.pending(EvalId.random(draft.random()), job, Trigger.NODE_UPDATE))
                    .ifPresent(pending -> put(draft, pending.withNodeId(node)));
        }
    }

    /** An evaluation that has ended stays as it is. */
    public static Evaluation put(Draft draft, Evaluation evaluation) {
        Evaluation before = draft.state().evaluation(evaluation.id()).orElse(null);
        if (before != null && before.status().isTerminal()) {
            return before;
        }
        long now = Nanos.of(draft.now());
        Evaluation stamped = EvaluationBuilder.builder(evaluation)
                .createIndex(before == null ? draft.index() : before.createIndex())
                .createTime(before == null ? now : before.createTime())
                .modifyIndex(draft.index())
                .modifyTime(now)
                .build();
        draft.put(Kind.EVALUATION, stamped, Cause.EVALUATION_UPDATED);
        return stamped;
    }
}

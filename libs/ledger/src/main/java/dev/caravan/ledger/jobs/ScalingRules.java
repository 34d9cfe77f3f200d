package dev.caravan.ledger.jobs;

import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.json.Nanos;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.ScalingHistory;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** These rules change a group's count. */
public final class ScalingRules {
    private static final int KEPT = 20;

    private ScalingRules() {}

    /**
     * @param scaled the job with its new count, made from the version at {@code basedOn}; null to record a message only
     */
    public static JobRules.Result scale(
            Draft draft, JobKey key, @Nullable JobOutline scaled, long basedOn, ScalingHistory.Entry request) {
        var result = new JobRules.Result(draft.state().existingJob(key), null);
        if (scaled != null) {
            if (draft.state()
                    .table(Kind.DEPLOYMENT)
                    .ofJob(key)
                    .anyMatch(it -> it.status().isActive())) {
                throw Refusal.invalid("job scaling blocked due to active deployment");
            }
            result = JobRules.register(draft, scaled, OptionalLong.of(basedOn), Trigger.JOB_SCALING);
        }
        Evaluation evaluation = result.evaluation();
        var entry = new ScalingHistory.Entry(
                request.group(),
                Nanos.of(draft.now()),
                request.count(),
                request.previousCount(),
                request.message(),
                request.error(),
                request.meta(),
                evaluation == null ? null : evaluation.id());
        var earlier = draft.state().table(Kind.SCALING).ofJob(key).flatMap(history -> history.entries().stream());
        var entries = Stream.concat(Stream.of(entry), earlier).limit(KEPT).toList();
        draft.put(Kind.SCALING, new ScalingHistory(key, entries), Cause.INTERNAL);
        return result;
    }
}

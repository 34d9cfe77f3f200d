package dev.caravan.events.plan;

import dev.caravan.model.format.Format;
import dev.caravan.model.format.Since;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.text.Texts;
import java.util.List;
import java.util.Map;

/**
 * A plan is one decision of the scheduler, committed whole or refused whole.
 *
 * <p>An epoch's plans are numbered from 1 and decided strictly in that order. A duplicate, a plan ahead of its turn and
 * a plan of another epoch are dropped in silence, so the scheduler resends, in order, all that it has seen no
 * {@link PlanOutcome} for.
 *
 * @param withdrawn why this plan only stands in for the real one; empty if it does not
 */
@Format("plan")
public record Plan(
        long epoch,
        long sequence,
        PlanBasis basis,
        List<Step> steps,
        @Since(2) String withdrawn) {
    public Plan(long epoch, long sequence, PlanBasis basis, List<Step> steps) {
        this(epoch, sequence, basis, steps, "");
    }

    /** A small plan that takes the place of one that cannot be sent or read. It is always refused, so the next can follow. */
    public static Plan inPlaceOf(PlanNumber number, String reason) {
        // No job has this version, so a job-api that does not know the reason's member refuses the plan too.
        var unmet = new PlanBasis(new JobKey("", ""), -1, Map.of(), Map.of(), Map.of());
        return new Plan(number.epoch(), number.sequence(), unmet, List.of(), Texts.shortened(reason, 500));
    }
}

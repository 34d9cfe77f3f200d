package dev.caravan.scheduler.planning;

import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.fleet.Fleet;
import dev.caravan.scheduler.placement.PlannedFleet;
import dev.caravan.scheduler.state.JobState;
import java.time.Instant;

/** The plan context is what the parts of one decision share. */
record PlanContext(
        JobOutline job,
        JobState state,
        PlannerInputs inputs,
        PlanDraft draft,
        PlannedFleet plannedFleet,
        EvaluationUpdates evaluations) {
    Fleet fleet() {
        return inputs.fleet();
    }

    Instant now() {
        return inputs.now();
    }
}

package dev.caravan.scheduler.planning;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.fleet.Fleet;
import dev.caravan.scheduler.placement.Placer;
import dev.caravan.scheduler.placement.PlannedFleet;
import dev.caravan.scheduler.state.JobState;
import java.time.Instant;
import java.util.Collection;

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

    Placer placer(JobOutline version, GroupOutline group, int index, Collection<Allocation> neighbours) {
        return placer(version, group, index, false, neighbours);
    }

    Placer placer(
            JobOutline version, GroupOutline group, int index, boolean canaries, Collection<Allocation> neighbours) {
        return new Placer(version, group, index, canaries, neighbours, plannedFleet, inputs.random());
    }

    Instant now() {
        return inputs.now();
    }
}

package dev.caravan.scheduler.planning;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.RescheduleTracker;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.outline.JobOutline;
import org.jspecify.annotations.Nullable;

/**
 * A vacancy is an allocation to be placed.
 *
 * @param version usually the job's current one
 * @param node the only node that will do, for a system job
 * @param previous the one that it follows in its slot
 * @param tracker set if it follows one that failed
 */
record Vacancy(
        int index,
        @Nullable NodeId node,
        JobOutline version,
        boolean canary,
        @Nullable Allocation previous,
        @Nullable RescheduleTracker tracker) {
    Vacancy asCanary(boolean asCanary) {
        return new Vacancy(index, node, version, asCanary, previous, tracker);
    }

    Vacancy following(@Nullable Allocation predecessor, JobOutline atVersion, @Nullable RescheduleTracker history) {
        return new Vacancy(index, node, atVersion, canary, predecessor, history);
    }
}

package dev.caravan.events.plan;

import dev.caravan.model.alloc.AllocMetrics;
import dev.caravan.model.format.Format;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.outline.JobOutline;
import java.util.List;
import java.util.Map;

/**
 * A dry run is job-api's question for {@code job plan}, sent by POST to {@link #PATH} at the lease holder's URL.
 *
 * @param index the scheduler answers once it has seen this commit
 * @param job as it would be committed
 */
@Format("dry-run")
public record DryRun(long index, JobOutline job) {
    public static final String PATH = "/internal/v1/dry-run";

    /** Both maps are by group name. {@code preempted} are the allocations of other jobs that would be evicted. */
    @Format("dry-run-result")
    public record Result(
            Map<String, GroupUpdates> updates, Map<String, AllocMetrics> failures, List<AllocId> preempted) {}

    /** How many allocations would meet each fate. */
    public record GroupUpdates(
            int ignore,
            int place,
            int migrate,
            int stop,
            int inPlaceUpdate,
            int destructiveUpdate,
            int canary,
            int preemptions) {}
}

package dev.caravan.events.cluster;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.SchedulerConfig;
import dev.caravan.model.format.Format;
import dev.caravan.model.format.Since;
import dev.caravan.model.kind.SchedulerSees;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.JobOutline;
import java.util.List;

/**
 * A cluster snapshot is the scheduler's view at one index.
 *
 * @param earlierVersions superseded versions of which an allocation has no successor yet, which may have to be of that version
 * @param evaluations those that are pending or blocked
 * @param allocations without the group's networks; of their metrics only the best score; task events only while their
 *     health is watched
 * @param planSequence the last plan decided in {@code epoch}
 * @param records all of each kind that is declared {@link SchedulerSees#ALL}
 */
@Format("cluster-snapshot")
public record ClusterSnapshot(
        String timeline,
        long index,
        long epoch,
        long planSequence,
        List<JobOutline> jobs,
        List<JobOutline> earlierVersions,
        List<Evaluation> evaluations,
        List<Allocation> allocations,
        List<Deployment> deployments,
        List<Node> nodes,
        SchedulerConfig config,
        @Since(2) List<Payload> records) {}

package dev.caravan.scheduler.planning;

import dev.caravan.events.plan.Step;
import dev.caravan.model.alloc.AllocMetrics;
import dev.caravan.model.alloc.AllocatedNetwork;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.RescheduleTracker;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.json.Json;
import java.util.List;
import java.util.Set;

/** This class gives upper bounds on the bytes of a step's JSON, which cost far less than writing it. */
final class StepSize {
    /** This covers a step's frame with its ids, and its entries in the basis. */
    private static final int FRAME = 320;

    private StepSize() {}

    static int of(Step step) {
        return FRAME
                + switch (step) {
                    case Step.Place(Allocation allocation) -> of(allocation);
                    case Step.PutEvaluation(Evaluation evaluation) -> of(evaluation);
                    case Step.PutDeployment(Deployment deployment) -> of(deployment);
                    case Step.Stop stop -> of(stop.description());
                    case Step.Judge judge -> of(judge.reason());
                    case Step.Fail fail -> of(fail.description());
                    case Step.SetNodeStatus status -> of(status.description());
                    case Step.Evict evict -> 40 + of(evict.preemptor().toString());
                    case Step.UpdateInPlace _,
                            Step.FollowUp _,
                            Step.Promote _,
                            Step.Migrate _,
                            Step.Arrive _,
                            Step.Disconnect _,
                            Step.Reinstate _ -> 0;
                };
    }

    private static int of(Allocation allocation) {
        AllocatedResources resources = allocation.allocatedResources();
        int size = 1700 + 2 * of(allocation.name()) + of(allocation.namespace()) + of(allocation.nodeName());
        // The group's ports are written twice.
        size += 2 * of(resources.shared().networks());
        for (var task : resources.tasks().entrySet()) {
            size += 140
                    + of(task.getKey())
                    + of(task.getValue().networks())
                    + 6 * task.getValue().cpu().reservedCores().size();
        }
        for (String task : resources.taskLifecycles().keySet()) {
            size += 45 + of(task);
        }
        List<AllocId> victims = allocation.preemptedAllocations();
        if (victims != null) {
            size += 40 * victims.size();
        }
        RescheduleTracker tracker = allocation.rescheduleTracker();
        if (tracker != null) {
            size += 190 * tracker.events().size();
        }
        AllocMetrics metrics = allocation.metrics();
        if (metrics != null) {
            size += 550 + of(metrics.nodePool()) + keys(metrics.nodesAvailable().keySet(), 16);
        }
        return size;
    }

    private static int of(List<AllocatedNetwork> networks) {
        int size = 0;
        for (AllocatedNetwork network : networks) {
            size += 100 + of(network.mode());
            size += network.ports()
                    .mapToInt(port -> 110 + of(port.label()) + of(port.hostNetwork()))
                    .sum();
        }
        return size;
    }

    private static int of(Evaluation evaluation) {
        return 600
                + of(evaluation.jobId())
                + of(evaluation.namespace())
                + of(evaluation.statusDescription())
                + keys(evaluation.queuedAllocations().keySet(), 16)
                + (evaluation.failedTgAllocs().isEmpty() ? 0 : Json.bytes(evaluation.failedTgAllocs()).length);
    }

    private static int of(Deployment deployment) {
        int canaries = deployment.taskGroups().values().stream()
                .mapToInt(group -> group.placedCanaries().size())
                .sum();
        return 400
                + of(deployment.jobId())
                + of(deployment.namespace())
                + of(deployment.statusDescription())
                + keys(deployment.taskGroups().keySet(), 340)
                + 40 * canaries;
    }

    private static int keys(Set<String> keys, int perEntry) {
        int size = 0;
        for (String key : keys) {
            size += of(key) + perEntry;
        }
        return size;
    }

    private static int of(String text) {
        int size = 0;
        for (int i = 0; i < text.length(); i++) {
            char each = text.charAt(i);
            size += each < ' ' || each > '~' || each == '"' || each == '\\' ? 6 : 1;
        }
        return size;
    }
}

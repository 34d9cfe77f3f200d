package dev.caravan.api.features.allocations;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.api.features.jobs.JobViews;
import dev.caravan.api.features.jobs.Outlines;
import dev.caravan.api.plumbing.operations.NamedSchema;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.AllocatedNetwork;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.JobStatus;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** This view shows a whole allocation, with the job and the older forms of its resources that Nomad's CLI reads. */
public final class AllocationView {
    @NamedSchema(
            value = {
                Allocation.class,
                JobViews.JobState.class,
                TotalResources.class,
                TotalResources.class,
                TotalResources.class
            },
            shape = "$ + {Job: $, Resources: $, SharedResources: $, TaskResources: <$>}")
    public interface AllocationWithJob {}

    @NamedSchema(OldResources.class)
    interface TotalResources {}

    record OldResources(
            long cpu, int cores, long memoryMb, long memoryMaxMb, long diskMb, List<AllocatedNetwork> networks) {
        OldResources plus(OldResources other) {
            return new OldResources(
                    cpu + other.cpu,
                    cores + other.cores,
                    memoryMb + other.memoryMb,
                    memoryMaxMb + other.memoryMaxMb,
                    diskMb + other.diskMb,
                    Stream.concat(networks.stream(), other.networks.stream()).toList());
        }
    }

    private AllocationView() {}

    public static ObjectNode of(State state, Allocation allocation, Job spec) {
        return withJob(allocation, JobViews.full(version(state, allocation, spec), spec));
    }

    /** Its specification is lost, and a node's word must not lead to a stored one, so its job holds only names. */
    public static ObjectNode ofForgotten(Allocation allocation) {
        ObjectNode job = Json.MAPPER
                .createObjectNode()
                .put("ID", allocation.jobId())
                .put("Name", allocation.jobId())
                .put("Namespace", allocation.namespace())
                .putPOJO("Type", allocation.jobType())
                .put("Version", allocation.jobVersion());
        var tasks = job.putArray("TaskGroups")
                .addObject()
                .put("Name", allocation.taskGroup())
                .putArray("Tasks");
        allocation
                .allocatedResources()
                .tasks()
                .keySet()
                .forEach(name -> tasks.addObject().put("Name", name));
        ObjectNode shown = withJob(allocation, job);
        shown.putObject("TaskStates");
        return shown;
    }

    private static ObjectNode withJob(Allocation allocation, ObjectNode job) {
        AllocatedResources resources = allocation.allocatedResources();
        var shared = new OldResources(
                0, 0, 0, 0, resources.shared().diskMb(), resources.shared().networks());
        var tasks = new TreeMap<String, OldResources>();
        resources
                .tasks()
                .forEach((name, task) -> tasks.put(
                        name,
                        new OldResources(
                                task.cpu().shares(),
                                task.cpu().reservedCores().size(),
                                task.memory().memoryMb(),
                                task.memory().memoryMaxMb(),
                                0,
                                task.networks())));
        return Json.tree(allocation)
                .putPOJO("TaskStates", TaskEventMerger.of(allocation))
                .putPOJO("Resources", tasks.values().stream().reduce(shared, OldResources::plus))
                .putPOJO("SharedResources", shared)
                .putPOJO("TaskResources", tasks)
                .set("Job", job);
    }

    /** An allocation outlives a purged job. */
    private static JobOutline version(State state, Allocation allocation, Job spec) {
        return state.version(allocation.jobKey(), allocation.jobVersion())
                .filter(job -> job.createIndex() == allocation.jobCreateIndex())
                .orElseGet(() -> Outlines.of(spec, allocation.specHash())
                        .withVersion(allocation.jobVersion())
                        .withCreateIndex(allocation.jobCreateIndex())
                        .withStatus(JobStatus.DEAD));
    }
}

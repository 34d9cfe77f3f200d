package dev.caravan.agent.alloc.rules;

import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.mesh.MeshTask;
import java.util.List;
import java.util.Set;

/**
 * The serving rules say whose services belong in the catalog while an allocation is not stopping.
 *
 * @param withdrawn the tasks whose services are withdrawn for a restart
 */
public record ServingRules(AllocRecord record, TaskGroup group, Set<String> withdrawn) {
    public boolean ofGroup() {
        List<Task> mains = group.tasks().stream().filter(LifecycleRules::isMain).toList();
        return !group.services().isEmpty()
                && mains.stream().anyMatch(this::isUp)
                && mains.stream().noneMatch(task -> withdrawn.contains(task.name()));
    }

    public boolean of(Task task) {
        // A proxy gets its configuration from Consul, so it must be there before it starts.
        return MeshTask.isProxy(task)
                ? record.prepared()
                        && isInService(task)
                        && !record.task(task.name()).is(TaskState.Phase.DEAD)
                : !task.services().isEmpty() && isUp(task);
    }

    private boolean isUp(Task task) {
        return record.task(task.name()).is(TaskState.Phase.RUNNING) && isInService(task);
    }

    private boolean isInService(Task task) {
        return !record.task(task.name()).state().failed() && !withdrawn.contains(task.name());
    }
}

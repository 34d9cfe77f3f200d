package dev.caravan.api.features.jobs;

import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import java.util.List;

/** This class keeps what an autoscaler set, for {@code job run -preserve-counts} and {@code -preserve-resources}. */
public final class PreservedValues {
    private PreservedValues() {}

    public static Job from(Job current, Job submitted, boolean counts, boolean resources) {
        return submitted.withTaskGroups(submitted.taskGroups().stream()
                .map(group -> current.group(group.name())
                        .map(was -> group.withCount(counts ? was.count() : group.count())
                                .withTasks(resources ? withResourcesOf(was, group.tasks()) : group.tasks()))
                        .orElse(group))
                .toList());
    }

    /** A task's older {@code network} block stands among its resources, but its services depend on the new one. */
    private static List<Task> withResourcesOf(TaskGroup was, List<Task> tasks) {
        return tasks.stream()
                .map(task -> was.task(task.name())
                        .map(Task::resources)
                        .filter(kept -> kept.networks().equals(task.resources().networks()))
                        .map(task::withResources)
                        .orElse(task))
                .toList();
    }
}

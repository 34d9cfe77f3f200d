package dev.caravan.agent.feature;

import dev.caravan.model.id.AllocId;
import dev.caravan.model.job.Task;
import java.util.Map;
import java.util.Optional;

/**
 * A feature provides something that tasks need around them, such as templates. The agent makes those that have no
 * settings itself, and finds the others as CDI beans. No method here may block for long.
 */
public interface Feature {
    Stage stage();

    /** The agent calls this once, before any other method. */
    default void open(FeatureHost host) {}

    /** Returns attributes for the node's description. The agent asks again every few seconds. */
    default Map<String, String> nodeAttributes() {
        return Map.of();
    }

    /**
     * Returns the task as this node will run it. The agent asks before the allocation has folders or a network, and
     * again for each version of its job. The driver and config of the first answer hold for the allocation's life, so
     * that a new agent finds what an earlier one started.
     */
    default Task rewrite(Task task, AllocContext allocation) {
        return task;
    }

    /** Returns nothing if the allocation has no use for this feature. */
    default Optional<Hook> forAllocation(AllocContext allocation) {
        return Optional.empty();
    }

    /**
     * Returns nothing if the task has no use for this feature. One hook serves all of a task's runs under this agent.
     */
    default Optional<TaskHook> forTask(TaskContext task) {
        return Optional.empty();
    }

    /** An allocation has ended, perhaps before any hook was made for it. A new agent may say so again. */
    default void ended(AllocId allocation) {}

    /** The agent is shutting down, and every hook has been told. */
    default void close() {}
}

package dev.caravan.agent.budget;

import dev.caravan.model.id.JobKey;

/** The node budget bounds what all tasks keep in the agent's heap, and how much work they do in it at once. */
public final class NodeBudget {
    final JobShares kept = new JobShares(48 << 20, "tasks");

    final WorkSlots smallWork = new WorkSlots(4, 2);
    final WorkSlots largeWork = new WorkSlots(1, 1);
    final WorkSlots unpacking = new WorkSlots(4, 1);
    /** Downloads have no limit in all, since one job's silent server would then hold up the others. */
    final WorkSlots downloads = new WorkSlots(Integer.MAX_VALUE, 8);

    public TaskBudget forTask(JobKey job) {
        return new TaskBudget(this, job);
    }
}

package dev.caravan.agent.feature;

import dev.caravan.agent.budget.TaskBudget;
import dev.caravan.agent.driver.Command;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.files.Owner;
import dev.caravan.agent.files.TaskFiles;
import dev.caravan.agent.files.TaskFolder;
import dev.caravan.model.job.Task;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A task context is one feature's view of one task. Restarts, signals and commands wait for a start that the driver has
 * under way.
 */
public interface TaskContext extends HookContext {
    /** Returns the task as features rewrote it, and not interpolated. */
    Task task();

    /** Returns the number of the run that is under way or being prepared, from 0. No number is used twice. */
    int run();

    TaskFolder folder();

    /** Returns the budget that pays for whatever a feature keeps or does in memory at the job's bidding. */
    TaskBudget budget();

    /** Returns the task's files, whose reads and writes cannot be led out of the allocation's folder. */
    TaskFiles files();

    /**
     * Returns a path on the allocation's disk that no task can reach. It may not exist yet, and goes when the
     * allocation ends.
     */
    Path scratch();

    /** Returns whether the task sees its folders at /alloc, /local and /secrets. */
    boolean hasOwnRoot();

    /** Returns whom the task's {@code user} names, or nothing if it has none or this machine does not know the name. */
    Optional<Owner> owner() throws IOException, InterruptedException;

    /** Replaces this feature's variables. Later stages, the driver's config and the next run see them. */
    void setVariables(Map<String, String> variables);

    /** Replaces this feature's names, such as {@code secret.db.password}, that can be interpolated and are not exported. */
    void setReferences(Map<String, String> references);

    /**
     * Orders a restart by the ordered stop, which spends none of the restart policy's attempts.
     *
     * @return false if the task is not running, or is stopping
     */
    boolean restart(String reason) throws InterruptedException;

    /** Returns false if the task is not running. */
    boolean signal(Signal signal, String reason) throws IOException, InterruptedException;

    /** Runs a command in the task, or returns nothing if the task is not running. */
    Optional<Command> exec(List<String> words) throws IOException, InterruptedException;
}

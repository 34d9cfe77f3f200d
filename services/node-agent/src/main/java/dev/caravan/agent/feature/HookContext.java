package dev.caravan.agent.feature;

import dev.caravan.agent.driver.GroupNetwork;
import dev.caravan.agent.files.Stored;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.Node;
import dev.caravan.workload.Workload;
import dev.caravan.workload.env.TaskEnvironment;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/**
 * A hook context is what a hook can know and do, for an allocation or a task. Any thread may call it, and it answers
 * with the current state.
 */
public interface HookContext {
    /** This type of event tells of a damaged note. */
    String NOTE_DAMAGED = "Note Damaged";

    FeatureHost host();

    Node node();

    Job job();

    TaskGroup group();

    /** Returns the allocation with its network's status, once it has one. */
    Allocation allocation();

    /** Returns nothing for a group on the host's network. */
    Optional<GroupNetwork> network();

    /** A task's environment includes the variables that features have set so far. */
    TaskEnvironment environment();

    /** Adds an event to the task, or to all of the allocation's, unless it repeats the last. It must hold no secret. */
    void emitEvent(String eventType, String message);

    /** Fails the task, or all of the allocation's, by the ordered stop. */
    void fail(String eventType, String message);

    /** Replaces the results that this context adds to the checks which the agent reports. */
    void setChecks(Map<CheckKey, CheckResult> results);

    /** Returns the allocation as it will be once its local status has been committed. */
    Workload workload();

    /** Hands a value to later stages. It is kept in memory only, so provide it again when resuming. */
    <T> void provide(Class<T> type, T value);

    /** A task also finds what was provided for its allocation. */
    <T> Optional<T> find(Class<T> type);

    /**
     * Saves a small note, one of each type, in a file that only the agent reads. It lasts until the allocation ends,
     * through a power cut too, so sync the files that it vouches for first. Its type needs a {@code @Format} name.
     */
    void saveNote(Record note) throws IOException;

    /** A damaged note is set aside and told as an event. The caller must then do what is safe whatever it held. */
    <T extends Record> Stored<T> loadNote(Class<T> type);
}

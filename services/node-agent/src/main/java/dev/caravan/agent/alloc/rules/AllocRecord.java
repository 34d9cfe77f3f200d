package dev.caravan.agent.alloc.rules;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.NetworkStatus;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.format.Format;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An allocation record is what the agent saves of an allocation: enough to adopt it with the control plane away.
 *
 * @param timeline the last timeline on which the cluster knew the allocation
 * @param choices the driver and config of each task that a feature rewrote
 * @param inherited whether it has taken what data it could from its predecessor
 * @param prepared whether its ports, folders and network were made ready, so that tasks may have started
 * @param stopping whether its ordered stop has begun
 * @param cutOff whether it stops because the node lost contact with the cluster
 * @param ended when it had been cleaned up after, which is final
 */
@Format("agent-allocation")
@RecordBuilder
public record AllocRecord(
        String timeline,
        Allocation allocation,
        Map<String, TaskProgress> tasks,
        Map<String, Choice> choices,
        @Nullable NetworkStatus network,
        boolean inherited,
        boolean prepared,
        boolean stopping,
        boolean cutOff,
        @Nullable Instant ended)
        implements AllocRecordBuilder.With {

    /** The tasks share this much for their events, which bounds the record in memory and on disk. */
    private static final int EVENT_BYTES = 128 << 10;

    /** Of an allocation that the cluster has done with, each task keeps little more than its reason. */
    private static final int ENDED_EVENT_BYTES = 512;

    public record Choice(String driver, Map<String, Object> config) {}

    public static AllocRecord received(String timeline, Allocation allocation, Instant now) {
        var tasks = new TreeMap<String, TaskProgress>();
        allocation.allocatedResources().tasks().keySet().forEach(name -> tasks.put(name, TaskProgress.received(now)));
        return new AllocRecord(timeline, allocation, tasks, Map.of(), null, false, false, false, false, null);
    }

    public TaskProgress task(String name) {
        return Objects.requireNonNull(tasks.get(name), name);
    }

    public AllocRecord withTask(String name, UnaryOperator<TaskProgress> change) {
        var all = new TreeMap<>(tasks);
        all.put(name, change.apply(task(name)).withEventsWithin(EVENT_BYTES / tasks.size()));
        return withTasks(all);
    }

    /** Changes every task that is not dead. */
    public AllocRecord withLiveTasks(UnaryOperator<TaskProgress> change) {
        var all = new TreeMap<>(tasks);
        all.replaceAll((_, task) ->
                task.is(TaskState.Phase.DEAD) ? task : change.apply(task).withEventsWithin(EVENT_BYTES / tasks.size()));
        return withTasks(all);
    }

    /** Drops what only the cluster had use for, since hundreds of ended allocations are kept for their logs. */
    public AllocRecord withoutHistory() {
        var all = new TreeMap<>(tasks);
        all.replaceAll((_, task) -> task.withEventsWithin(ENDED_EVENT_BYTES));
        return withTasks(all).withAllocation(allocation.withTaskStates(Map.of()).withAgentChecks(Map.of()));
    }

    /** Returns the tasks that a joint restart has still to start. */
    public Set<String> again() {
        return tasks.keySet().stream().filter(name -> task(name).again()).collect(Collectors.toSet());
    }

    public Map<String, TaskState> states() {
        var states = new TreeMap<String, TaskState>();
        tasks.forEach((name, task) -> states.put(name, task.state()));
        return states;
    }

    /**
     * The status is terminal only once nothing is left, because the scheduler then hands its ports and room to others.
     */
    public ClientStatus clientStatus() {
        var states = tasks.values().stream().map(TaskProgress::state).toList();
        if (ended != null && cutOff) {
            return ClientStatus.LOST;
        }
        if (ended != null) {
            return states.stream().anyMatch(TaskState::failed) ? ClientStatus.FAILED : ClientStatus.COMPLETE;
        }
        boolean pastStartup = stopping || states.stream().noneMatch(state -> state.state() == TaskState.Phase.PENDING);
        boolean running = states.stream()
                .anyMatch(state ->
                        state.state() == TaskState.Phase.RUNNING || (pastStartup && state.startedAt() != null));
        return running ? ClientStatus.RUNNING : ClientStatus.PENDING;
    }
}

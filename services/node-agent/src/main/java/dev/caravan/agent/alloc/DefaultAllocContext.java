package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.AllocRecord;
import dev.caravan.agent.alloc.rules.TaskEvents;
import dev.caravan.agent.feature.AllocContext;
import dev.caravan.agent.files.AllocFolder;
import dev.caravan.agent.network.GroupNetworks;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.workload.env.TaskEnvironment;
import java.util.ArrayList;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** This class implements {@link AllocContext} on the state of one allocation. */
final class DefaultAllocContext extends AbstractHookContext implements AllocContext {
    private volatile GroupNetworks.@Nullable Joined joined;

    DefaultAllocContext(AllocState state, NodeServices nodeServices) {
        super(state, nodeServices, nodeServices.store().notes(state.id(), ""), new ConcurrentHashMap<>());
    }

    @Override
    public AllocFolder folder() {
        return nodeServices.store().folder(state.id());
    }

    @Override
    public TaskEnvironment environment() {
        return TaskEnvironment.ofGroup(job(), allocation(), node());
    }

    @Override
    public void emitEvent(String eventType, String message) {
        state.change(it -> it.withLiveTasks(task -> task.unlessRepeated(TaskEvents.now(eventType, message))));
        state.report();
    }

    @Override
    public void fail(String eventType, String message) {
        state.addEventToAll(TaskEvents.now(eventType, message).withFailsTask(true));
    }

    @Override
    Optional<GroupNetworks.Joined> joined() {
        return Optional.ofNullable(joined);
    }

    void join(GroupNetworks.Joined network) {
        joined = network;
    }

    /** Takes up a version of the job, with its tasks as the features rewrite them. */
    void useJob(SpecHash hash, Job job) {
        TaskGroup written = job.group(state.assigned().taskGroup()).orElseThrow();
        if (!state.hasJob()) {
            state.useJob(hash, job, written);
        }
        var choices = new TreeMap<>(state.record().choices());
        var tasks = new ArrayList<Task>();
        for (Task task : written.tasks()) {
            Task rewritten = nodeServices.features().rewrite(task, this);
            if (!rewritten.equals(task)) {
                choices.putIfAbsent(task.name(), new AllocRecord.Choice(rewritten.driver(), rewritten.config()));
            }
            AllocRecord.Choice choice = choices.get(task.name());
            tasks.add(
                    choice == null
                            ? rewritten
                            : rewritten.withDriver(choice.driver()).withConfig(choice.config()));
        }
        state.change(it -> it.withChoices(choices));
        state.useJob(hash, job, written.withTasks(tasks));
    }
}

package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.RestartOrder;
import dev.caravan.agent.alloc.rules.TaskEvents;
import dev.caravan.agent.alloc.store.Notes;
import dev.caravan.agent.budget.TaskBudget;
import dev.caravan.agent.driver.Command;
import dev.caravan.agent.driver.Run;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.feature.Feature;
import dev.caravan.agent.feature.TaskContext;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.agent.files.Owner;
import dev.caravan.agent.files.TaskFiles;
import dev.caravan.agent.files.TaskFolder;
import dev.caravan.agent.network.GroupNetworks;
import dev.caravan.model.job.Task;
import dev.caravan.workload.env.TaskEnvironment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** This class implements {@link TaskContext} for one feature and one task. */
final class DefaultTaskContext extends AbstractHookContext implements TaskContext {
    private final DefaultAllocContext allocation;
    private final TaskRunner runner;
    private final LaunchFactory launchFactory;
    private final TaskBudget budget;
    private final int rank;

    /** @param rank the feature's place in the order of stages */
    private DefaultTaskContext(
            DefaultAllocContext allocation,
            TaskRunner runner,
            LaunchFactory launchFactory,
            Notes notes,
            Map<Class<?>, Object> values,
            int rank) {
        super(allocation.state, allocation.nodeServices, notes, values);
        this.allocation = allocation;
        this.runner = runner;
        this.launchFactory = launchFactory;
        this.rank = rank;
        budget = runner.budget();
    }

    /** Offers the task to every feature. */
    static List<TaskHook> hooks(DefaultAllocContext allocation, TaskRunner runner, LaunchFactory launchFactory) {
        List<Feature> features = allocation.nodeServices.features().all();
        Notes notes = allocation.nodeServices.store().notes(allocation.state.id(), runner.name());
        var values = new ConcurrentHashMap<Class<?>, Object>();
        return IntStream.range(0, features.size())
                .mapToObj(rank -> features.get(rank)
                        .forTask(new DefaultTaskContext(allocation, runner, launchFactory, notes, values, rank)))
                .flatMap(Optional::stream)
                .toList();
    }

    @Override
    public Task task() {
        return launchFactory.task();
    }

    @Override
    public int run() {
        return state.record().task(runner.name()).run();
    }

    @Override
    public TaskFolder folder() {
        return launchFactory.folder();
    }

    @Override
    public TaskBudget budget() {
        return budget;
    }

    @Override
    public TaskFiles files() {
        return launchFactory.files();
    }

    @Override
    public Path scratch() {
        return nodeServices.store().scratch(state.id(), runner.name());
    }

    @Override
    public boolean hasOwnRoot() {
        return launchFactory.driver().type().hasOwnRoot();
    }

    @Override
    public Optional<Owner> owner() throws IOException, InterruptedException {
        return Owner.named(environment().interpolate(task().user()));
    }

    @Override
    public TaskEnvironment environment() {
        return launchFactory.environment();
    }

    @Override
    public void setVariables(Map<String, String> variables) {
        launchFactory.setVariables(rank, variables);
    }

    @Override
    public void setReferences(Map<String, String> references) {
        launchFactory.setReferences(rank, references);
    }

    @Override
    public void emitEvent(String eventType, String message) {
        state.changeTask(runner.name(), it -> it.unlessRepeated(TaskEvents.now(eventType, message)));
        state.report();
    }

    @Override
    public void fail(String eventType, String message) {
        runner.fail(TaskEvents.now(eventType, message));
    }

    @Override
    public <T> Optional<T> find(Class<T> type) {
        return super.find(type).or(() -> allocation.find(type));
    }

    @Override
    public boolean restart(String reason) throws InterruptedException {
        return runner.awaitCurrent().isPresent() && runner.restart(new RestartOrder(reason, false));
    }

    @Override
    public boolean signal(Signal signal, String reason) throws IOException, InterruptedException {
        return runner.awaitCurrent().isPresent() && runner.signal(signal, reason);
    }

    @Override
    public Optional<Command> exec(List<String> words) throws IOException, InterruptedException {
        Optional<Run> run = runner.awaitCurrent();
        return run.isPresent() ? Optional.of(runner.execScript(run.get(), words)) : Optional.empty();
    }

    @Override
    Optional<GroupNetworks.Joined> joined() {
        return allocation.joined();
    }
}

package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.store.Notes;
import dev.caravan.agent.driver.GroupNetwork;
import dev.caravan.agent.feature.FeatureHost;
import dev.caravan.agent.feature.HookContext;
import dev.caravan.agent.files.Stored;
import dev.caravan.agent.network.GroupNetworks;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.Node;
import dev.caravan.workload.Workload;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** This class holds what the hook contexts of an allocation and of its tasks have in common. */
abstract sealed class AbstractHookContext implements HookContext permits DefaultAllocContext, DefaultTaskContext {
    final AllocState state;
    final NodeServices nodeServices;
    private final Notes notes;
    private final Map<Class<?>, Object> values;

    AbstractHookContext(AllocState state, NodeServices nodeServices, Notes notes, Map<Class<?>, Object> values) {
        this.state = state;
        this.nodeServices = nodeServices;
        this.notes = notes;
        this.values = values;
    }

    @Override
    public FeatureHost host() {
        return nodeServices.features().host();
    }

    @Override
    public Node node() {
        return nodeServices.node().get();
    }

    @Override
    public Job job() {
        return state.job();
    }

    @Override
    public TaskGroup group() {
        return state.group();
    }

    @Override
    public Allocation allocation() {
        return state.assigned().withNetworkStatus(state.record().network());
    }

    @Override
    public Optional<GroupNetwork> network() {
        return joined().map(GroupNetworks.Joined::network);
    }

    @Override
    public void setChecks(Map<CheckKey, CheckResult> results) {
        state.setChecks(this, results);
    }

    @Override
    public Workload workload() {
        return state.workload(node());
    }

    @Override
    public <T> void provide(Class<T> type, T value) {
        values.put(type, value);
    }

    @Override
    public <T> Optional<T> find(Class<T> type) {
        return Optional.ofNullable(type.cast(values.get(type)));
    }

    @Override
    public void saveNote(Record note) throws IOException {
        if (state.isAbandoned()) {
            throw new IOException("the agent is stopping");
        }
        notes.save(note);
    }

    @Override
    public <T extends Record> Stored<T> loadNote(Class<T> type) {
        return notes.load(
                type,
                name -> emitEvent(
                        NOTE_DAMAGED,
                        "The agent's note \"" + name
                                + "\" was damaged and has been set aside. The agent rebuilds what it held"));
    }

    abstract Optional<GroupNetworks.Joined> joined();
}

package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.AllocRecord;
import dev.caravan.agent.files.AllocFolder;
import dev.caravan.events.feed.AssignmentListener;
import dev.caravan.events.feed.NodeView;
import dev.caravan.events.internal.UnknownAllocations;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Makes the allocations on this machine those that are assigned to it. */
public final class Allocations implements AssignmentListener, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Allocations.class.getName());

    private final Surroundings surroundings;
    private final Turns turns = new Turns();
    private final Map<AllocId, AllocRunner> runners = new ConcurrentHashMap<>();
    /** That of the last whole view, once every allocation has been compared with it. Empty until there is one. */
    private volatile String timeline = "";

    public Allocations(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    /** Adopts what an earlier agent recorded. Call it before any assignment is delivered. */
    public void restore() throws IOException {
        for (AllocRecord record : surroundings.store().load()) {
            AllocRunner runner = add(record);
            if (record.ended() == null && record.prepared()) {
                turns.resume(runner.state());
            } else if (record.ended() != null) {
                // They hold tokens, and the earlier agent may have died between the end and their deletion.
                surroundings.store().deleteNotes(record.allocation().id());
            }
        }
        runners.values().stream()
                .filter(runner -> runner.state().record().ended() == null)
                .forEach(AllocRunner::start);
    }

    @Override
    public void replaced(List<NodeView> nodes) {
        for (NodeView view : nodes) {
            runners.forEach((id, runner) -> {
                if (!view.allocations().containsKey(id)) {
                    missed(runner.state(), view.timeline());
                }
            });
            changed(view, List.copyOf(view.allocations().values()));
            timeline = view.timeline();
        }
    }

    @Override
    public void changed(NodeView view, List<Allocation> changed) {
        // Those that stop are told first, so that a replacement finds its predecessor stopping.
        var arrivals = new ArrayList<Allocation>();
        for (Allocation allocation : changed) {
            AllocRunner runner = runners.get(allocation.id());
            if (runner != null) {
                update(runner.state(), view.timeline(), allocation);
            } else if (!allocation.clientStatus().isTerminal()) {
                arrivals.add(allocation);
            }
        }
        arrivals.forEach(allocation -> receive(view.timeline(), allocation));
    }

    public Optional<AllocHandle> find(AllocId id) {
        return Optional.ofNullable(runners.get(id))
                .map(runner -> new AllocHandle(runner, surroundings.store().folder(id)));
    }

    /** Those that run here although the cluster, restored from a backup, does not know them. */
    public UnknownAllocations unknown() {
        // Read first: a list that is newer than its timeline is harmless, and an older one could miss an allocation.
        String comparedWith = timeline;
        List<AllocState> all = states().filter(state -> state.standing() == AllocState.Standing.FORGOTTEN)
                .toList();
        return all.isEmpty()
                ? UnknownAllocations.NONE
                : new UnknownAllocations(
                        comparedWith,
                        all.stream()
                                .filter(state -> !state.record().stopping())
                                .map(AllocState::id)
                                .sorted()
                                .toList());
    }

    /** Nobody else can end one that the cluster does not know. */
    public void stopUnknown(AllocId id) throws IOException {
        AllocState state = state(id)
                .filter(it -> it.standing() == AllocState.Standing.FORGOTTEN)
                .orElseThrow(() -> new IllegalArgumentException(
                        "allocation " + id + " is not one of this node's unknown allocations"));
        state.change(it -> it.withStopping(true));
        state.save();
    }

    /** Those that have not ended. */
    public List<AllocHandle> live() {
        return states().filter(state -> state.record().ended() == null)
                .flatMap(state -> find(state.id()).stream())
                .toList();
    }

    /** The folder with the data that this allocation leaves to its successor. Nothing while tasks may still write there. */
    public Optional<AllocFolder> legacy(AllocId id) throws NoSuchFileException {
        AllocState holder = state(Inheritance.holder(id, this::state))
                .orElseThrow(() -> new NoSuchFileException(null, null, "its node no longer has its files"));
        return Optional.ofNullable(holder.record().ended())
                .map(_ -> surroundings.store().folder(holder.id()));
    }

    /** The node has not been heard by the cluster for this long. */
    public void silentFor(Duration silence) {
        states().filter(state -> state.cutOffAfter(silence)).forEach(AllocState::trySave);
    }

    /** Deletes what is no longer needed. It does nothing until the cluster has said what is assigned. */
    public synchronized void collect(int endedKept) throws IOException, InterruptedException {
        if (!timeline.isEmpty()) {
            new Collector(surroundings, runners).collect(endedKept);
        }
    }

    public synchronized void collect(AllocId id) throws InterruptedException {
        if (!new Collector(surroundings, runners).collect(id)) {
            throw new IllegalArgumentException(
                    "allocation " + id + " has not ended, or its successor has yet to take its data");
        }
    }

    /** Tasks go on. */
    @Override
    public void close() {
        runners.values().forEach(AllocRunner::abandon);
    }

    private void receive(String timeline, Allocation allocation) {
        AllocRunner runner = add(AllocRecord.received(timeline, allocation, Instant.now()));
        runner.state().heard(timeline, allocation);
        boolean hasRun = allocation.taskStates().values().stream().anyMatch(task -> task.startedAt() != null);
        if (hasRun || surroundings.store().wasSetAside(allocation.id())) {
            runner.startLost();
        } else {
            runner.start();
        }
    }

    private static void update(AllocState state, String timeline, Allocation allocation) {
        boolean restoredElsewhen = !state.record().timeline().equals(timeline);
        state.heard(timeline, allocation);
        if (restoredElsewhen) {
            state.trySave();
        }
        if (allocation.isSettled()) {
            state.missedIn(timeline);
        }
    }

    private static void missed(AllocState state, String timeline) {
        AllocState.Standing before = state.standing();
        state.missedIn(timeline);
        if (state.standing() == AllocState.Standing.FORGOTTEN
                && before != state.standing()
                && state.record().ended() == null) {
            LOG.log(
                    Level.WARNING,
                    "The restored cluster does not know allocation {0} of job {1}; it keeps running",
                    state.id(),
                    state.assigned().jobKey());
        }
    }

    private AllocRunner add(AllocRecord record) {
        var runner = new AllocRunner(
                new AllocState(record, surroundings.store(), surroundings.outbox()), surroundings, turns, this::state);
        runners.put(record.allocation().id(), runner);
        return runner;
    }

    private Optional<AllocState> state(AllocId id) {
        return Optional.ofNullable(runners.get(id)).map(AllocRunner::state);
    }

    private Stream<AllocState> states() {
        return runners.values().stream().map(AllocRunner::state);
    }
}

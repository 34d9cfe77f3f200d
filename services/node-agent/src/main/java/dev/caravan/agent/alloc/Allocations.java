package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.AllocRecord;
import dev.caravan.agent.alloc.store.AllocStore;
import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.files.AllocFolder;
import dev.caravan.events.feed.AssignmentListener;
import dev.caravan.events.feed.NodeView;
import dev.caravan.events.internal.UnknownAllocations;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ForgottenAllocation;
import dev.caravan.model.id.AllocId;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** This class keeps the allocations that run on this machine in line with the node's assignments. */
public final class Allocations implements AssignmentListener, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Allocations.class.getName());
    private static final Duration AFTER_KILL = Duration.ofSeconds(5);

    private final NodeServices nodeServices;
    private final PortHandover portHandover = new PortHandover();
    private final Map<AllocId, AllocRunner> runners = new ConcurrentHashMap<>();
    /**
     * This is the timeline of the last snapshot with which every allocation was compared, or empty before the first.
     */
    private volatile String timeline = "";

    private volatile boolean hostStopping;

    public Allocations(NodeServices nodeServices) {
        this.nodeServices = nodeServices;
    }

    /** Adopts what an earlier agent recorded. Call it before any assignment is delivered. */
    public void restore() throws IOException {
        for (AllocRecord record : nodeServices.store().load()) {
            AllocRunner runner = add(record);
            if (record.ended() == null && record.prepared()) {
                portHandover.resume(runner.state());
            } else if (record.ended() != null) {
                // They hold tokens, and the earlier agent may have died between the end and their deletion.
                nodeServices.store().deleteNotes(record.allocation().id());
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
        // Allocations that stop are told first, so that a replacement finds its predecessor stopping.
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

    /** Stops every allocation, since the cluster has replaced them. */
    @Override
    public void revoked() {
        states().forEach(state -> state.assignmentMissing(state.record().timeline()));
    }

    public Optional<AllocHandle> find(AllocId id) {
        return Optional.ofNullable(runners.get(id))
                .map(runner -> new AllocHandle(runner, nodeServices.store().folder(id)));
    }

    /** Returns the allocations that run here although the cluster, restored from a backup, does not know them. */
    public UnknownAllocations unknown() {
        // The timeline is read first: a list that is newer than its timeline is harmless, and an older one could miss
        // an allocation.
        String comparedWith = timeline;
        List<AllocState> all = states().filter(
                        state -> state.assignmentStatus() == AllocState.AssignmentStatus.UNKNOWN_TO_CLUSTER)
                .toList();
        return all.isEmpty()
                ? UnknownAllocations.NONE
                : new UnknownAllocations(
                        comparedWith,
                        all.stream()
                                .filter(state -> !state.record().stopping() && !state.isHostStopping())
                                .map(AllocState::id)
                                .sorted()
                                .toList());
    }

    /** Returns the timeline that every allocation has been compared with, which is empty before the first snapshot. */
    public String timeline() {
        return timeline;
    }

    /** Returns those that the cluster does not know and that still hold their ports and room. */
    public List<ForgottenAllocation> forgotten() {
        return states().filter(state -> state.assignmentStatus() == AllocState.AssignmentStatus.UNKNOWN_TO_CLUSTER)
                .map(AllocState::record)
                .filter(record -> record.ended() == null)
                .map(record -> ForgottenAllocation.of(
                        record.allocation(),
                        record.stopping() || !record.allocation().isLive()))
                .sorted(Comparator.comparing(ForgottenAllocation::id))
                .toList();
    }

    /** Stops an allocation that the cluster does not know, and so cannot stop. */
    public void stopUnknown(AllocId id) throws IOException {
        AllocState state = state(id)
                .filter(it -> it.assignmentStatus() == AllocState.AssignmentStatus.UNKNOWN_TO_CLUSTER)
                .orElseThrow(() -> new IllegalArgumentException(
                        "allocation " + id + " is not one of this node's unknown allocations"));
        state.change(it -> it.withStopping(true));
        state.save();
    }

    /** Returns the allocations that have not ended. */
    public List<AllocHandle> live() {
        return states().filter(state -> state.record().ended() == null)
                .flatMap(state -> find(state.id()).stream())
                .toList();
    }

    /**
     * Returns the folder with the data that this allocation leaves to its successor, or nothing while tasks may still
     * write there.
     */
    public Optional<AllocFolder> dataForSuccessor(AllocId id) throws NoSuchFileException {
        AllocState holder = state(EphemeralDiskHook.holder(id, this::state))
                .orElseThrow(() -> new NoSuchFileException(null, null, "its node no longer has its files"));
        return Optional.ofNullable(holder.record().ended())
                .map(_ -> nodeServices.store().folder(holder.id()));
    }

    public void formatLevelRose() {
        states().forEach(AllocState::formatLevelRose);
    }

    /** Stops the allocations whose {@code stop_on_client_after} has passed without contact with the cluster. */
    public void silentFor(Duration silence) {
        states().filter(state -> state.cutOffAfter(silence)).forEach(AllocState::trySave);
    }

    /**
     * Ends every task by the ordered stop, for a shutdown of the host. The allocations stay, and their tasks start
     * again under the next agent or after {@link #resume}. What still runs at the limit is killed.
     *
     * @return whether all ended within the limit
     */
    public boolean interruptAll(Duration limit) throws InterruptedException {
        setHostStopping(true);
        List<Thread> stops = runners.values().stream()
                .map(runner ->
                        BackgroundThread.spawn("interrupt-" + runner.state().id(), runner::interrupt))
                .toList();
        try {
            if (joinAll(stops, limit)) {
                return true;
            }
            for (AllocRunner runner : runners.values()) {
                runner.tasks()
                        .values()
                        .forEach(task -> task.current()
                                .ifPresent(
                                        run -> BackgroundThread.spawn("kill", () -> task.trySignal(run, Signal.KILL))));
            }
            joinAll(stops, AFTER_KILL);
            return false;
        } finally {
            stops.forEach(Thread::interrupt);
        }
    }

    /** Lets tasks start again, since the host has not shut down after all. */
    public void resume() {
        setHostStopping(false);
    }

    private void setHostStopping(boolean stopping) {
        hostStopping = stopping;
        states().filter(state -> state.record().ended() == null).forEach(state -> state.setHostStopping(stopping));
    }

    private static boolean joinAll(List<Thread> threads, Duration limit) throws InterruptedException {
        long end = System.nanoTime() + limit.toNanos();
        for (Thread thread : threads) {
            if (!thread.join(Duration.ofNanos(end - System.nanoTime()))) {
                return false;
            }
        }
        return true;
    }

    /** Deletes what is no longer needed. It does nothing until the cluster has said what is assigned. */
    public synchronized void collect(int endedKept) throws IOException, InterruptedException {
        if (!timeline.isEmpty()) {
            new AllocCollector(nodeServices, runners).collect(endedKept);
        }
    }

    public synchronized void collect(AllocId id) throws InterruptedException {
        if (!new AllocCollector(nodeServices, runners).collect(id)) {
            throw new IllegalArgumentException(
                    "allocation " + id + " has not ended, or its successor has yet to take its data");
        }
    }

    /** Closing leaves the tasks running. */
    @Override
    public void close() {
        runners.values().forEach(AllocRunner::abandon);
    }

    private void receive(String timeline, Allocation allocation) {
        AllocRunner runner = add(AllocRecord.received(timeline, allocation, Instant.now()));
        runner.state().assignmentReceived(timeline, allocation);
        boolean hasRun = allocation.taskStates().values().stream().anyMatch(task -> task.startedAt() != null);
        if (hasRun || nodeServices.store().wasSetAside(allocation.id())) {
            runner.startLost();
        } else {
            runner.start();
        }
    }

    private static void update(AllocState state, String timeline, Allocation allocation) {
        boolean timelineChanged = !state.record().timeline().equals(timeline);
        state.assignmentReceived(timeline, allocation);
        if (timelineChanged) {
            state.trySave();
        }
        if (allocation.isSettled()) {
            state.assignmentMissing(timeline);
        }
    }

    private static void missed(AllocState state, String timeline) {
        AllocState.AssignmentStatus before = state.assignmentStatus();
        state.assignmentMissing(timeline);
        if (state.assignmentStatus() == AllocState.AssignmentStatus.UNKNOWN_TO_CLUSTER
                && before != state.assignmentStatus()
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
                new AllocState(record, nodeServices.store(), nodeServices.statusSender()),
                nodeServices,
                portHandover,
                this::state);
        runners.put(record.allocation().id(), runner);
        if (hostStopping) {
            runner.state().setHostStopping(true);
        }
        return runner;
    }

    private Optional<AllocState> state(AllocId id) {
        return Optional.ofNullable(runners.get(id)).map(AllocRunner::state);
    }

    /** Deletes the oldest ended allocation that can go, and returns false if none has gone. */
    synchronized boolean collectOldest() throws InterruptedException {
        return new AllocCollector(nodeServices, runners).collectOldest();
    }

    AllocStore store() {
        return nodeServices.store();
    }

    Stream<AllocState> states() {
        return runners.values().stream().map(AllocRunner::state);
    }
}

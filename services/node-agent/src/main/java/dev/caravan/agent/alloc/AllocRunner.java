package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.LifecycleRules;
import dev.caravan.agent.alloc.rules.TaskEvents;
import dev.caravan.agent.background.BackgroundThread;
import dev.caravan.agent.background.BlockingAction;
import dev.caravan.agent.budget.OverBudget;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.feature.Hook;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.network.GroupNetworks;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.mesh.MeshTask;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An allocation runner takes one allocation from its assignment to its end. A new agent takes the same path, and skips
 * what is done.
 */
final class AllocRunner {
    private static final System.Logger LOG = System.getLogger(AllocRunner.class.getName());

    private final AllocState state;
    private final NodeServices nodeServices;
    private final PortHandover portHandover;
    private final DefaultAllocContext context;
    private final AllocSetup setup;
    private final ServiceWithdrawal withdrawal;
    private final Map<String, TaskRunner> tasks = new ConcurrentHashMap<>();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private volatile @Nullable ServiceMonitor serviceMonitor;
    private volatile @Nullable OrderedStop orderedStop;
    private volatile HookChain<Hook> hooks;
    private @Nullable SpecHash refusedUpdate;

    AllocRunner(
            AllocState state,
            NodeServices nodeServices,
            PortHandover portHandover,
            Function<AllocId, Optional<AllocState>> localAllocations) {
        this.state = state;
        this.nodeServices = nodeServices;
        this.portHandover = portHandover;
        context = new DefaultAllocContext(state, nodeServices);
        hooks = new HookChain<>(state, List.of());
        setup = new AllocSetup(state, nodeServices, portHandover, context, localAllocations);
        withdrawal = new ServiceWithdrawal(state, nodeServices);
    }

    AllocState state() {
        return state;
    }

    Map<String, TaskRunner> tasks() {
        return tasks;
    }

    Optional<ServiceMonitor> serviceMonitor() {
        return Optional.ofNullable(serviceMonitor);
    }

    void start() {
        threads.add(BackgroundThread.spawn("alloc-" + state.id(), () -> runToEnd(this::run)));
    }

    /** Ends an allocation that has run here but has no record: starting it again could do its work twice. */
    void startLost() {
        threads.add(BackgroundThread.spawn(
                "alloc-" + state.id(),
                () -> runToEnd(() -> {
                    throw new IOException(
                            "the agent's record of this allocation was lost or damaged, so it cannot be adopted");
                })));
    }

    /** Stops following the allocation, and leaves its tasks as they are. */
    void abandon() {
        state.abandon();
        threads.forEach(Thread::interrupt);
        serviceMonitor().ifPresent(ServiceMonitor::close);
        closeHooks(Hook.CloseReason.AGENT_STOPPING);
    }

    /** Ends the tasks' runs for a shutdown of the host, and returns once that is on disk. */
    void interrupt() throws InterruptedException {
        state.await(() -> orderedStop != null
                || !state.record().prepared()
                || state.record().ended() != null);
        OrderedStop stop = orderedStop;
        if (stop != null) {
            stop.interrupt();
            state.trySave();
        }
    }

    private void closeHooks(Hook.CloseReason why) {
        tasks.values().forEach(task -> task.close(why));
        hooks.close(why);
    }

    private void runToEnd(BlockingAction action) throws InterruptedException {
        try {
            action.run();
        } catch (IOException | RuntimeException e) {
            if (state.isAbandoned()) {
                return;
            }
            if (e instanceof RuntimeException) {
                LOG.log(Level.ERROR, "Allocation " + state.id() + " met a fault of the agent's own", e);
            }
            abort(TaskEvents.describe(e));
        }
        finish();
    }

    private void run() throws IOException, InterruptedException {
        boolean restored = state.record().prepared();
        if (!setup.fetchJob() || (!restored && !setup.awaitPorts())) {
            return;
        }
        if (restored) {
            tryOrLog(setup::openSecrets);
        } else if (!setup.makeFolders()) {
            return;
        }
        Optional<GroupNetworks.Joined> network = setup.joinNetwork();
        network.ifPresent(context::join);
        if (!openHooks(restored)) {
            return;
        }
        try (var monitor = new ServiceMonitor(state, nodeServices, tasks)) {
            serviceMonitor = monitor;
            if (!restored) {
                monitor.requireGroupServices();
                state.change(it -> it.withPrepared(true));
                state.save();
                // A proxy waits for its registration. Any other report now would only hold up that of the start.
                if (state.group().tasks().stream().anyMatch(MeshTask::isProxy)) {
                    state.report();
                }
            }
            List<Thread> running = startTasks(restored);
            var stop = new OrderedStop(
                    state,
                    withdrawal,
                    Map.copyOf(tasks),
                    nodeServices.stopTimeouts().poststop());
            orderedStop = stop;
            state.wake();
            awaitEnding(
                    monitor,
                    network.<CompletableFuture<?>>map(GroupNetworks.Joined::loss)
                            .orElseGet(CompletableFuture::new));
            state.change(it -> it.withStopping(true));
            monitor.close();
            stop.run();
            for (Thread thread : running) {
                thread.join();
            }
        }
        if (restored) {
            // The earlier agent may have died between recording an exit and releasing its run.
            tryOrLog(setup::discardRuns);
        }
    }

    /** Returns false if a stop came first. */
    private boolean openHooks(boolean restored) throws InterruptedException {
        hooks = new HookChain<>(
                state,
                nodeServices.features().all().stream()
                        .flatMap(feature -> feature.forAllocation(context).stream())
                        .toList());
        if (restored) {
            hooks.resume(failure -> context.emitEvent(failure.eventType(), failure.reason()));
            return true;
        }
        try {
            return hooks.prepare(state::isStopWanted);
        } catch (HookFailure e) {
            context.fail(e.eventType(), e.reason());
            return false;
        }
    }

    private List<Thread> startTasks(boolean restored) throws IOException {
        for (Task task : state.group().tasks()) {
            tasks.put(task.name(), new TaskRunner(task.name(), context, setup.driverOf(task), withdrawal));
        }
        var started = new ArrayList<Thread>();
        tasks.forEach((name, runner) ->
                started.add(BackgroundThread.spawn("task-" + name, () -> runTask(name, runner, restored))));
        threads.addAll(started);
        return started;
    }

    private void runTask(String name, TaskRunner runner, boolean restored) throws InterruptedException {
        try {
            runner.run(restored);
        } catch (RuntimeException e) {
            if (state.isAbandoned()) {
                return;
            }
            LOG.log(
                    Level.ERROR,
                    "Task " + name + " of allocation " + state.id() + " met a fault of the agent's own",
                    e);
            runner.current().ifPresent(run -> tryOrLog(() -> run.signal(Signal.KILL)));
            TaskEvent event =
                    TaskEvents.now("Driver Failure", TaskEvents.describe(e)).withFailsTask(true);
            state.changeTask(name, it -> it.after(event).dead(Instant.now()));
        }
    }

    private void awaitEnding(ServiceMonitor monitor, CompletableFuture<?> networkLoss) throws InterruptedException {
        state.wakeWhenDone(networkLoss);
        while (true) {
            long seen = state.changes();
            if (state.isStopWanted()) {
                return;
            }
            if (networkLoss.isDone()) {
                state.addEventToAll(
                        TaskEvents.now("Network Lost", "The container that held the group's network has exited")
                                .withFailsTask(true));
                return;
            }
            LifecycleRules lifecycle = state.lifecycle();
            Optional<LifecycleRules.Ending> ending = lifecycle.ending();
            if (ending.isPresent()) {
                TaskEvent event =
                        TaskEvents.now(ending.get().type(), ending.get().message());
                lifecycle.stopOrder().stream()
                        .flatMap(List::stream)
                        .filter(task -> !lifecycle.isDead(task))
                        .forEach(task ->
                                state.changeTask(task.name(), it -> it.state().failed() ? it : it.after(event)));
                return;
            }
            followUpdate();
            Optional<Duration> until = monitor.update();
            if (until.isPresent()) {
                state.await(() -> state.changes() != seen, until.get());
            } else {
                state.await(() -> state.changes() != seen);
            }
        }
    }

    /** Takes up a job that was updated in place, without waiting for it. */
    private void followUpdate() {
        SpecHash wanted = state.assigned().specHash();
        if (!wanted.equals(state.jobHash())) {
            CompletableFuture<Job> job =
                    nodeServices.specs().get(state.assigned().jobKey(), wanted);
            if (job.isDone() && !job.isCompletedExceptionally()) {
                context.useJob(wanted, job.join());
                state.report();
                state.trySave();
            } else if (!job.isDone()) {
                var _ = job.whenComplete((_, failure) -> {
                    // Any other failure is forgotten at once, so a wake would fetch again without a pause.
                    if (failure == null || failure instanceof OverBudget) {
                        state.wake();
                    }
                });
            } else if (job.exceptionNow() instanceof OverBudget refusal && !wanted.equals(refusedUpdate)) {
                refusedUpdate = wanted;
                state.addEventToAll(
                        TaskEvents.now("Update Refused", "The task keeps its version, since " + refusal.reason()));
            }
        }
    }

    private void abort(String reason) {
        state.change(it -> it.withStopping(true));
        state.addEventToAll(TaskEvents.now("Setup Failure", reason).withFailsTask(true));
        threads.stream()
                .filter(thread -> !thread.equals(Thread.currentThread()))
                .forEach(Thread::interrupt);
        for (Driver driver : nodeServices.drivers().values()) {
            if (driver.probe().detected()) {
                tryOrLog(() -> driver.discard(state.id()));
            }
        }
    }

    private void finish() throws InterruptedException {
        closeHooks(state.isAbandoned() ? Hook.CloseReason.AGENT_STOPPING : Hook.CloseReason.FOR_GOOD);
        tryOrLog(setup::repairNetwork);
        tryOrLog(() -> nodeServices.networks().remove(state.id()));
        if (!state.isAbandoned()) {
            nodeServices.features().all().forEach(feature -> feature.ended(state.id()));
            tryOrLog(() -> nodeServices.secrets().wipe(context.folder()));
            if (state.isEvicted()) {
                tryOrLog(this::removeFiles);
            }
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Instant now = Instant.now();
        state.change(it ->
                it.withLiveTasks(task -> task.dead(now)).withStopping(true).withEnded(now));
        portHandover.release(state.id());
        state.report();
        if (state.trySave()) {
            tryOrLog(() -> nodeServices.store().deleteNotes(state.id()));
        }
        // An ended allocation is kept for its logs, and what ran it holds secrets and rendered files.
        hooks = new HookChain<>(state, List.of());
        state.forgetJob();
        tasks.clear();
        serviceMonitor = null;
        orderedStop = null;
        threads.clear();
    }

    /** Empty folders are left, for a successor that comes for the data and for those who ask for logs. */
    private void removeFiles() throws IOException {
        for (Path folder : nodeServices.store().folders(state.id())) {
            Disk.deleteTree(folder);
        }
        context.folder().create(List.copyOf(state.record().tasks().keySet()), false);
    }

    /** What cannot be cleaned up now is collected later, as a stray. */
    private void tryOrLog(BlockingAction cleanUp) {
        try {
            cleanUp.run();
        } catch (IOException e) {
            LOG.log(
                    state.isAbandoned() ? Level.DEBUG : Level.WARNING,
                    "Allocation {0} has a chore left undone: {1}",
                    state.id(),
                    e);
        } catch (InterruptedException abandoned) {
            Thread.currentThread().interrupt();
        }
    }
}

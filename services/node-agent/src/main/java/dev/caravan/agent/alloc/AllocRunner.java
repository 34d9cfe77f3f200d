package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.Roles;
import dev.caravan.agent.alloc.rules.Words;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.feature.Hook;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.network.GroupNetworks;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.mesh.MeshTask;
import java.io.IOException;
import java.lang.System.Logger.Level;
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

/** Takes one allocation from its assignment to its end. A new agent runs the same steps, and skips those that are done. */
final class AllocRunner {
    private static final System.Logger LOG = System.getLogger(AllocRunner.class.getName());

    private final AllocState state;
    private final Surroundings surroundings;
    private final Turns turns;
    private final AllocScope scope;
    private final Setup setup;
    private final Rotation rotation;
    private final Map<String, TaskRunner> tasks = new ConcurrentHashMap<>();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private volatile @Nullable ServiceWatch services;
    private volatile Hooks<Hook> hooks;

    AllocRunner(
            AllocState state,
            Surroundings surroundings,
            Turns turns,
            Function<AllocId, Optional<AllocState>> neighbours) {
        this.state = state;
        this.surroundings = surroundings;
        this.turns = turns;
        scope = new AllocScope(state, surroundings);
        hooks = new Hooks<>(state, List.of());
        setup = new Setup(state, surroundings, turns, scope, neighbours);
        rotation = new Rotation(state, surroundings);
    }

    AllocState state() {
        return state;
    }

    Map<String, TaskRunner> tasks() {
        return tasks;
    }

    Optional<ServiceWatch> services() {
        return Optional.ofNullable(services);
    }

    void start() {
        threads.add(Thread.ofVirtual().name("alloc-" + state.id()).start(() -> guarded(this::run)));
    }

    /** Ends an allocation that has run here but has no record: starting it again could do its work twice. */
    void startLost() {
        threads.add(Thread.startVirtualThread(() -> guarded(() -> {
            throw new IOException("the agent's record of this allocation was lost or damaged, so it cannot be adopted");
        })));
    }

    /** Stops following the allocation, and leaves its tasks as they are. */
    void abandon() {
        state.abandon();
        threads.forEach(Thread::interrupt);
        services().ifPresent(ServiceWatch::close);
        closeHooks(Hook.Closing.AGENT_STOPPING);
    }

    private void closeHooks(Hook.Closing why) {
        tasks.values().forEach(task -> task.close(why));
        hooks.close(why);
    }

    private interface Steps {
        void run() throws IOException, InterruptedException;
    }

    private void guarded(Steps steps) {
        try {
            try {
                steps.run();
            } catch (IOException | RuntimeException e) {
                if (state.isAbandoned()) {
                    return;
                }
                if (e instanceof RuntimeException) {
                    LOG.log(Level.ERROR, "Allocation " + state.id() + " met a fault of the agent's own", e);
                }
                abort(Words.of(e));
            }
            finish();
        } catch (InterruptedException abandoned) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() throws IOException, InterruptedException {
        boolean restored = state.record().prepared();
        if (!setup.fetchJob() || (!restored && !setup.awaitTurn())) {
            return;
        }
        if (restored) {
            attempt(setup::openSecrets);
        } else if (!setup.makeFolders()) {
            return;
        }
        Optional<GroupNetworks.Joined> network = setup.joinNetwork();
        network.ifPresent(scope::join);
        if (!openHooks(restored)) {
            return;
        }
        try (var watch = new ServiceWatch(state, surroundings, tasks)) {
            services = watch;
            if (!restored) {
                watch.requireGroupServices();
                state.change(it -> it.withPrepared(true));
                state.save();
                // A proxy waits for its registration. Any other report now would only hold up that of the start.
                if (state.group().tasks().stream().anyMatch(MeshTask::isProxy)) {
                    state.report();
                }
            }
            List<Thread> running = startTasks(restored);
            awaitEnding(
                    watch,
                    network.<CompletableFuture<?>>map(GroupNetworks.Joined::loss)
                            .orElseGet(CompletableFuture::new));
            state.change(it -> it.withStopping(true));
            watch.close();
            new Stop(state, rotation, tasks, surroundings.patience().poststop()).run();
            for (Thread thread : running) {
                thread.join();
            }
        }
        if (restored) {
            // The earlier agent may have died between recording an exit and releasing its run.
            attempt(setup::discardRuns);
        }
    }

    /** Returns false if a stop came first. */
    private boolean openHooks(boolean restored) throws InterruptedException {
        hooks = new Hooks<>(
                state,
                surroundings.features().all().stream()
                        .flatMap(feature -> feature.forAllocation(scope).stream())
                        .toList());
        if (restored) {
            hooks.resume(failure -> scope.tell(failure.eventType(), failure.reason()));
            return true;
        }
        try {
            return hooks.prepare(state::isStopWanted);
        } catch (HookFailure e) {
            scope.fail(e.eventType(), e.reason());
            return false;
        }
    }

    private List<Thread> startTasks(boolean restored) throws IOException {
        for (Task task : state.group().tasks()) {
            tasks.put(task.name(), new TaskRunner(task.name(), scope, setup.driverOf(task), rotation));
        }
        var started = new ArrayList<Thread>();
        tasks.forEach((name, runner) ->
                started.add(Thread.ofVirtual().name("task-" + name).start(() -> runTask(name, runner, restored))));
        threads.addAll(started);
        return started;
    }

    private void runTask(String name, TaskRunner runner, boolean restored) {
        try {
            runner.run(restored);
        } catch (InterruptedException abandoned) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            if (state.isAbandoned()) {
                return;
            }
            LOG.log(
                    Level.ERROR,
                    "Task " + name + " of allocation " + state.id() + " met a fault of the agent's own",
                    e);
            runner.current().ifPresent(run -> attempt(() -> run.signal(Signal.KILL)));
            TaskEvent event = Words.event("Driver Failure", Words.of(e)).withFailsTask(true);
            state.changeTask(name, it -> it.after(event).dead(Instant.now()));
        }
    }

    private void awaitEnding(ServiceWatch watch, CompletableFuture<?> networkLoss) throws InterruptedException {
        state.wakeWhenDone(networkLoss);
        while (true) {
            long seen = state.changes();
            if (state.isStopWanted()) {
                return;
            }
            if (networkLoss.isDone()) {
                state.tell(Words.event("Network Lost", "The container that held the group's network has exited")
                        .withFailsTask(true));
                return;
            }
            Roles roles = state.roles();
            Optional<Roles.Ending> ending = roles.ending();
            if (ending.isPresent()) {
                TaskEvent event = Words.event(ending.get().type(), ending.get().message());
                roles.stopOrder().stream()
                        .flatMap(List::stream)
                        .filter(task -> !roles.isDead(task))
                        .forEach(task ->
                                state.changeTask(task.name(), it -> it.state().failed() ? it : it.after(event)));
                return;
            }
            followUpdate();
            Optional<Duration> until = watch.follow();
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
            CompletableFuture<Job> job = surroundings.specs().get(wanted);
            if (job.isDone() && !job.isCompletedExceptionally()) {
                scope.use(wanted, job.join());
                state.report();
                state.trySave();
            } else {
                var _ = job.thenRun(state::wake);
            }
        }
    }

    private void abort(String reason) {
        state.change(it -> it.withStopping(true));
        state.tell(Words.event("Setup Failure", reason).withFailsTask(true));
        threads.stream()
                .filter(thread -> !thread.equals(Thread.currentThread()))
                .forEach(Thread::interrupt);
        for (Driver driver : surroundings.drivers().values()) {
            if (driver.probe().detected()) {
                attempt(() -> driver.discard(state.id()));
            }
        }
    }

    private void finish() throws InterruptedException {
        closeHooks(state.isAbandoned() ? Hook.Closing.AGENT_STOPPING : Hook.Closing.FOR_GOOD);
        attempt(() -> surroundings.networks().remove(state.id()));
        if (!state.isAbandoned()) {
            attempt(() -> surroundings.secrets().wipe(scope.folder()));
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Instant now = Instant.now();
        state.change(it ->
                it.withLiveTasks(task -> task.dead(now)).withStopping(true).withEnded(now));
        turns.end(state.id());
        state.report();
        if (state.trySave()) {
            attempt(() -> surroundings.store().deleteNotes(state.id()));
        }
        // An ended allocation is kept for its logs, and what ran it holds secrets and rendered files.
        hooks = new Hooks<>(state, List.of());
        tasks.clear();
        services = null;
        threads.clear();
    }

    /** What cannot be cleaned up now is collected later, as a stray. */
    private void attempt(Steps cleanUp) {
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

package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.LifecycleRules;
import dev.caravan.agent.alloc.rules.RestartOrder;
import dev.caravan.agent.alloc.rules.TaskEvents;
import dev.caravan.agent.alloc.rules.TaskProgress;
import dev.caravan.agent.budget.OverBudget;
import dev.caravan.agent.budget.TaskBudget;
import dev.caravan.agent.driver.Command;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.driver.Exit;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.Run;
import dev.caravan.agent.driver.SharedCores;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.feature.Hook;
import dev.caravan.agent.feature.HookFailure;
import dev.caravan.agent.feature.TaskHook;
import dev.caravan.agent.files.Owner;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.job.LifecycleHook;
import dev.caravan.model.job.Task;
import dev.caravan.workload.env.TaskEnvironment;
import dev.caravan.workload.env.TooMuchText;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** A task runner takes one task from its first start to its death, through its restarts. */
final class TaskRunner {
    private static final System.Logger LOG = System.getLogger(TaskRunner.class.getName());

    /** A kill that the driver could not deliver is sent again. */
    private static final Duration KILL_RESEND_INTERVAL = Duration.ofSeconds(2);

    private final String name;
    private final DefaultAllocContext context;
    private final AllocState state;
    private final Driver driver;
    private final SharedCores sharedCores;
    private final LaunchFactory launchFactory;
    private final ServiceWithdrawal withdrawal;
    private final RunOutcomes outcomes;

    private volatile HookChain<TaskHook> hooks;
    private volatile TaskBudget budget;
    private volatile @Nullable Run current;
    private volatile @Nullable RestartOrder restartOrder;
    private volatile boolean stopOrdered;
    private volatile boolean interruptOrdered;
    /** This is false while it is not known whether there is a run: before adoption, and while the driver starts one. */
    private volatile boolean runIsKnown;
    /** This is false for an adopted run, until the features have set its variables again. */
    private volatile boolean variablesAreKnown;

    TaskRunner(String name, DefaultAllocContext context, Driver driver, ServiceWithdrawal withdrawal) {
        this.name = name;
        this.context = context;
        this.driver = driver;
        sharedCores = context.nodeServices.sharedCores();
        this.withdrawal = withdrawal;
        state = context.state;
        launchFactory = new LaunchFactory(context, name, driver);
        outcomes = new RunOutcomes(state, name);
        hooks = new HookChain<>(state, List.of());
        budget = context.nodeServices.budget().forTask(state.assigned().jobKey());
    }

    String name() {
        return name;
    }

    TaskEnvironment environment() {
        return launchFactory.environment();
    }

    boolean variablesAreKnown() {
        return variablesAreKnown;
    }

    void updateServiceVariables() {
        if (variablesAreKnown) {
            state.updateServiceVariables(task(), environment(), context.node());
        }
    }

    TaskBudget budget() {
        return budget;
    }

    void close(Hook.CloseReason why) {
        hooks.close(why);
        budget.close();
    }

    Optional<Run> current() {
        return Optional.ofNullable(current);
    }

    /** Returns the current run, once any adoption or start that is under way has finished. */
    Optional<Run> awaitCurrent() throws InterruptedException {
        state.await(() -> runIsKnown);
        return current();
    }

    /** Runs a command that the job itself names, and that a template or an artifact may have delivered. */
    Command execScript(Run run, List<String> words) throws IOException {
        launchFactory.files().permitCommand(words.getFirst(), "", Owner.AGENT);
        return run.exec(words);
    }

    /** Returns whether the task may have a process or a container now. */
    boolean mayBeRunning() {
        Run run = current;
        return run == null ? !runIsKnown : !run.exit().isDone();
    }

    /** Orders the task to stop. The caller must have withdrawn its services. */
    void stop() {
        stopOrdered = true;
        state.wake();
    }

    /** Orders the run to end, and the task to run again once its host is back. Its services must be withdrawn. */
    void interrupt() {
        interruptOrdered = true;
        state.wake();
    }

    /** Returns false if the task is not running. */
    boolean restart(RestartOrder order) {
        if (current == null || state.isStopWanted() || state.isHostStopping()) {
            return false;
        }
        restartOrder = order;
        state.wake();
        return true;
    }

    /** Restarts all that run, in the order of their lifecycle. Returns false if the allocation is not under way. */
    static boolean restartJointly(AllocState state, Collection<TaskRunner> runners, RestartOrder order) {
        // No runner may wake before it has both its reason and its place in the order.
        synchronized (state) {
            if (!state.restartJointly(false)) {
                return false;
            }
            runners.forEach(runner -> runner.restart(order));
        }
        state.trySave();
        return true;
    }

    /** Returns false if the task is not running. */
    boolean signal(Signal signal, String reason) throws IOException {
        Run run = current;
        if (run == null) {
            return false;
        }
        run.signal(signal);
        state.addEvent(
                name,
                TaskEvents.now(
                        "Signaling", "Task being sent signal " + signal + (reason.isEmpty() ? "" : ": " + reason)));
        state.report();
        return true;
    }

    /** The allocation's runner sees the failure and stops every task, but for those that run after its stop. */
    void fail(TaskEvent event) {
        state.changeTask(name, it -> it.is(TaskState.Phase.DEAD) ? it : it.after(event.withFailsTask(true)));
        if (LifecycleRules.is(task(), LifecycleHook.POSTSTOP)) {
            stop();
        }
    }

    /** @param restored whether an earlier agent may have launched the present run */
    void run(boolean restored) throws InterruptedException {
        boolean adopting = restored;
        try {
            do {
                hooks = new HookChain<>(state, DefaultTaskContext.hooks(context, this, launchFactory));
                for (; !state.isAbandoned() && !isDead(); adopting = false) {
                    runOnce(adopting);
                }
                markRunKnown();
                state.markAdopted(name);
                close(state.isAbandoned() ? Hook.CloseReason.AGENT_STOPPING : Hook.CloseReason.FOR_GOOD);
                // A restart of all tasks brings back the dead ones too.
                budget = context.nodeServices.budget().forTask(state.assigned().jobKey());
                state.await(() -> state.record().stopping() || !isDead());
                adopting = false;
            } while (!isDead() && !state.isAbandoned());
        } finally {
            markRunKnown();
            state.markAdopted(name);
        }
    }

    private void runOnce(boolean adopting) throws InterruptedException {
        try {
            Optional<Run> found = adopting ? adopt(launchFactory.next()) : Optional.empty();
            current = found.orElse(null);
            markRunKnown();
            if (found.isEmpty() && progress().is(TaskState.Phase.RUNNING)) {
                ended(Exit.unknown("the task was gone when the agent came back"), true);
                return;
            }
            boolean unwatched = found.isPresent() && found.get().exit().isDone();
            if (!unwatched) {
                state.markAdopted(name);
            }
            Optional<Run> run = found.isPresent() ? found : launch();
            if (run.isEmpty() && stopOrdered) {
                outcomes.stoppedBeforeStart();
            } else if (run.isPresent() && ended(supervise(run.get(), found.isPresent()), unwatched)) {
                // Until the outcome is on disk, the run's own remains are what keeps it from starting twice.
                release(run.get());
            }
        } catch (StartFailure e) {
            markRunKnown();
            outcomes.notStarted(TaskEvents.now("Driver Failure", e.reason()), e.isPermanent());
        } catch (HookFailure e) {
            outcomes.notStarted(TaskEvents.now(e.eventType(), e.reason()), e.isPermanent());
        } finally {
            state.markAdopted(name);
        }
    }

    /** Starts a run, or returns nothing if a stop of the task or of the host came first. */
    private Optional<Run> launch() throws StartFailure, HookFailure, InterruptedException {
        state.await(
                () -> stopOrdered, Duration.between(Instant.now(), progress().notBefore()));
        // After a reboot the allocation may have been replaced, so nothing starts before the cluster has been heard.
        state.await(() -> stopOrdered
                || (state.assignmentStatus() != AllocState.AssignmentStatus.NOT_HEARD_YET
                        && outcomes.isWanted()
                        && !state.isHostStopping()
                        // A task that is recorded as running may have ended with the host too.
                        && (!progress().again() || state.isWhollyAdopted())
                        && state.lifecycle().mayStart(task())));
        if (isCalledOff() || !hooks.prepare(this::isCalledOff)) {
            return Optional.empty();
        }
        if (!task().killSignal().isEmpty() && Signal.named(task().killSignal()).isEmpty()) {
            throw StartFailure.permanent("kill_signal \"" + task().killSignal() + "\" is not a signal");
        }
        Launch launch = nextLaunch();
        for (TaskHook hook : hooks.all()) {
            launch = hook.adjust(launch);
        }
        CompletableFuture<?> prepared = driver.prepare(launch);
        state.wakeWhenDone(prepared);
        state.await(() -> isCalledOff()
                || (prepared.isDone()
                        && outcomes.isWanted()
                        && state.lifecycle().mayStart(task())));
        if (isCalledOff()) {
            prepared.cancel(true);
            return Optional.empty();
        }
        try {
            prepared.get();
            // The first run's intent was saved with the allocation.
            if (launch.id().number() > 0) {
                state.save();
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof StartFailure failure
                    ? failure
                    : StartFailure.retryable(TaskEvents.describe(e));
        } catch (IOException e) {
            throw StartFailure.retryable("the intent to start cannot be saved: " + TaskEvents.describe(e));
        }
        restartOrder = null;
        interruptOrdered = false;
        runIsKnown = false;
        // A shutdown that begins after this check finds that the task may be running.
        if (state.isHostStopping()) {
            markRunKnown();
            return Optional.empty();
        }
        variablesAreKnown = true;
        return Optional.of(sharedCores.track(launch, driver.start(launch)));
    }

    private boolean isCalledOff() {
        return stopOrdered || state.isHostStopping();
    }

    private Optional<Run> adopt(Launch launch) throws StartFailure, InterruptedException {
        return driver.adopt(launch).map(run -> sharedCores.track(launch, run));
    }

    private Exit supervise(Run run, boolean adopted) throws InterruptedException {
        current = run;
        runIsKnown = true;
        if (!progress().is(TaskState.Phase.RUNNING)) {
            // No status may say that the task serves before it holds what the services need.
            synchronized (state) {
                state.changeTask(
                        name, it -> it.started(Instant.now(), run.network().orElse(null)));
                updateServiceVariables();
            }
            state.report();
            state.trySave();
        }
        CompletableFuture<Exit> exit = run.exit();
        if (!adopted) {
            hooks.notifyEach(TaskHook::started);
        } else if (!exit.isDone()) {
            hooks.resumeInBackground(this::notResumed, this::markVariablesKnown);
        }
        state.wakeWhenDone(exit);
        // An earlier agent may have left off in the middle of a stop.
        boolean signalled = progress().signalled();
        state.await(() -> exit.isDone() || stopOrdered || interruptOrdered || signalled || pendingRestart() != null);
        RestartOrder order = pendingRestart();
        if (!exit.isDone() && !stopOrdered && !signalled && order != null) {
            state.addEvent(name, TaskEvents.now("Restart Signaled", order.reason()));
            withdrawal.withdrawForRestart(task(), exit::isDone);
            state.await(() -> exit.isDone() || stopOrdered || state.lifecycle().mayStopForRestart(task()));
        }
        withdrawal.awaitShutdownDelay(task().shutdownDelay(), List.of(task()), () -> signalled || exit.isDone());
        if (!exit.isDone()) {
            kill(run);
        }
        current = null;
        hooks.interrupt();
        hooks.notifyEach(TaskHook::exited);
        return exit.join();
    }

    /** Sends the {@code kill_signal}, and SIGKILL after the {@code kill_timeout}. Returns once the run has exited. */
    private void kill(Run run) throws InterruptedException {
        Duration timeout = context.nodeServices.stopTimeouts().kill(task().killTimeout());
        Signal signal = Signal.named(task().killSignal()).orElse(run.stopSignal());
        var event = TaskEvents.now(
                        "Killing",
                        "Sent " + signal + ". Waiting " + TaskEvents.duration(timeout) + " before force killing")
                .withDetails(Map.of("kill_timeout", TaskEvents.duration(timeout)));
        if (!progress().signalled()) {
            state.addEvent(name, event);
            if (!stopOrdered) {
                // Otherwise the next agent could take the exit for the end of the task's work.
                state.changeTask(name, it -> it.withSignalled(true));
                state.trySave();
            }
            trySignal(run, signal);
        }
        for (Duration wait = timeout; !state.await(run.exit()::isDone, wait); wait = KILL_RESEND_INTERVAL) {
            trySignal(run, Signal.KILL);
        }
    }

    void trySignal(Run run, Signal signal) {
        try {
            run.signal(signal);
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Cannot signal task {0} of allocation {1}: {2}", name, state.id(), e);
        }
    }

    private void notResumed(HookFailure failure) {
        TaskEvent event = TaskEvents.now(failure.eventType(), failure.reason());
        if (failure.isPermanent()) {
            fail(event);
        } else {
            state.changeTask(name, it -> it.unlessRepeated(event));
        }
    }

    private @Nullable RestartOrder pendingRestart() {
        RestartOrder order = restartOrder;
        return order == null && progress().again() ? RestartOrder.OF_ALL : order;
    }

    /** Returns whether the outcome is on disk. */
    private boolean ended(Exit exit, boolean unwatched) {
        return stopOrdered ? outcomes.stopped(exit) : outcomes.exited(exit, pendingRestart(), unwatched);
    }

    private void release(Run run) {
        try {
            run.release();
        } catch (IOException e) {
            LOG.log(
                    Level.WARNING,
                    "Task {0} of allocation {1} left something to collect later: {2}",
                    name,
                    state.id(),
                    e);
        }
    }

    private void markVariablesKnown() {
        variablesAreKnown = true;
        state.wake();
    }

    private void markRunKnown() {
        runIsKnown = true;
        state.wake();
    }

    private boolean isDead() {
        return progress().is(TaskState.Phase.DEAD);
    }

    private TaskProgress progress() {
        return state.record().task(name);
    }

    private Task task() {
        return launchFactory.task();
    }

    /** A run keeps its variables, and each task of a group has its own copy of what was interpolated. */
    private Launch nextLaunch() throws StartFailure {
        try {
            Launch launch = launchFactory.next();
            budget.keep(Launch.class, LaunchFactory.longValueBytes(launch));
            return launch;
        } catch (TooMuchText | OverBudget e) {
            throw StartFailure.permanent(String.valueOf(e.getMessage()));
        }
    }
}

package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.AllocRecord;
import dev.caravan.agent.alloc.rules.LifecycleRules;
import dev.caravan.agent.alloc.rules.ServingRules;
import dev.caravan.agent.alloc.rules.TaskEvents;
import dev.caravan.agent.alloc.rules.TaskProgress;
import dev.caravan.agent.alloc.store.AllocStore;
import dev.caravan.agent.alloc.store.RecordFile;
import dev.caravan.agent.report.StatusSender;
import dev.caravan.agent.report.StatusTrimmer;
import dev.caravan.events.status.AllocationStatus;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.DisconnectStrategy;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.json.Json;
import dev.caravan.model.node.Node;
import dev.caravan.workload.Workload;
import dev.caravan.workload.env.TaskEnvironment;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The allocation state is all that this node knows of one allocation, shared by its runners. They change it, and wait
 * on it for each other and for the cluster. Every change wakes every waiter, so nothing polls.
 */
final class AllocState implements StatusSender.Source {
    private static final System.Logger LOG = System.getLogger(AllocState.class.getName());

    private final AllocId id;
    private final RecordFile file;
    private final StatusSender statusSender;
    private final Object saving = new Object();
    /** These tasks have their services withdrawn for a restart. */
    private final Set<String> withdrawn = new HashSet<>();

    private final Map<Object, Map<CheckKey, CheckResult>> checksBySource = new HashMap<>();

    /** What became of these tasks under an earlier agent is not known yet. */
    private final Set<String> unadopted = new HashSet<>();

    private AllocRecord record;
    private @Nullable Job job;
    private @Nullable TaskGroup group;
    private SpecHash jobHash;
    private Map<CheckKey, CheckResult> checks = Map.of();
    private AssignmentStatus assignmentStatus = AssignmentStatus.NOT_HEARD_YET;
    private long revision;
    private long changes;
    private volatile boolean abandoned;
    private volatile boolean hostStopping;

    /** The assignment status is what this process has heard of the allocation from the cluster. */
    enum AssignmentStatus {
        NOT_HEARD_YET,
        ASSIGNED,
        /** The allocation has left the node's assignments, so it has ended for the cluster. */
        REMOVED,
        /**
         * The database was restored to a time before the allocation. It keeps running, since nobody has asked for its
         * end.
         */
        UNKNOWN_TO_CLUSTER
    }

    AllocState(AllocRecord record, AllocStore store, StatusSender statusSender) {
        this.record = record;

        this.statusSender = statusSender;
        id = record.allocation().id();
        file = store.record(id);
        jobHash = record.allocation().specHash();
        if (record.prepared()) {
            unadopted.addAll(record.tasks().keySet());
        }
    }

    AllocId id() {
        return id;
    }

    synchronized AllocRecord record() {
        return record;
    }

    synchronized Allocation assigned() {
        return record.allocation();
    }

    synchronized AssignmentStatus assignmentStatus() {
        return assignmentStatus;
    }

    synchronized boolean isStopWanted() {
        return record.stopping()
                || assignmentStatus == AssignmentStatus.REMOVED
                || !assigned().isLive();
    }

    /** While the host shuts down, nothing serves and nothing starts. The allocation itself goes on after the boot. */
    boolean isHostStopping() {
        return hostStopping;
    }

    synchronized void setHostStopping(boolean stopping) {
        hostStopping = stopping;
        changed();
    }

    synchronized void markAdopted(String task) {
        if (unadopted.remove(task)) {
            wake();
        }
    }

    synchronized boolean isWhollyAdopted() {
        return unadopted.isEmpty();
    }

    synchronized Job job() {
        return Objects.requireNonNull(job, "the job has not been fetched");
    }

    synchronized SpecHash jobHash() {
        return jobHash;
    }

    synchronized boolean hasJob() {
        return job != null;
    }

    /** Returns the group, with its tasks as this node runs them. */
    synchronized TaskGroup group() {
        return Objects.requireNonNull(group, "the job has not been fetched");
    }

    synchronized LifecycleRules lifecycle() {
        return new LifecycleRules(group().tasks(), record.states(), record.again());
    }

    /** Returns the allocation as it will be once its local status has been committed. */
    synchronized Workload workload(Node node) {
        AllocationStatus status = status();
        return new Workload(job(), assigned().withGroupServing(status.groupServing()), node)
                .withStatus(status.taskStates(), status.networkStatus());
    }

    synchronized void assignmentReceived(String timeline, Allocation committed) {
        // A new process goes on from what was committed: fencing has dropped whatever the old one still had under way.
        if (assignmentStatus != AssignmentStatus.ASSIGNED || committed.statusRevision() > revision) {
            revision = Math.max(revision, committed.statusRevision()) + 1;
            statusSender.sendSoon(this);
        }
        assignmentStatus = AssignmentStatus.ASSIGNED;
        record = record.withTimeline(timeline).withAllocation(committed);
        wake();
    }

    synchronized void assignmentMissing(String timeline) {
        assignmentStatus =
                timeline.equals(record.timeline()) ? AssignmentStatus.REMOVED : AssignmentStatus.UNKNOWN_TO_CLUSTER;
        if (assignmentStatus == AssignmentStatus.REMOVED && record.ended() != null) {
            record = record.withoutHistory();
        }
        wake();
    }

    synchronized void useJob(SpecHash hash, Job fetched, TaskGroup rewritten) {
        jobHash = hash;
        job = fetched;
        group = rewritten;
        changed();
    }

    synchronized void forgetJob() {
        job = null;
        group = null;
    }

    /** The change is reported within a second, or with the next {@link #report()}. */
    synchronized void change(UnaryOperator<AllocRecord> change) {
        record = change.apply(record);
        changed();
    }

    void changeTask(String task, UnaryOperator<TaskProgress> change) {
        change(it -> it.withTask(task, change));
    }

    /**
     * Begins a joint restart, in which tasks stop and start in the order of their lifecycle. Returns false if the
     * allocation is not under way.
     *
     * @param finishedToo whether the tasks that have finished run again
     */
    synchronized boolean restartJointly(boolean finishedToo) {
        if (job == null
                || !record.prepared()
                || isStopWanted()
                || hostStopping
                || lifecycle().ending().isPresent()) {
            return false;
        }
        Instant now = Instant.now();
        lifecycle().stopOrder().stream()
                .flatMap(List::stream)
                .filter(task -> finishedToo || !lifecycle().isDead(task))
                .forEach(task -> changeTask(task.name(), it -> it.markedForRestart(now)));
        return true;
    }

    /** Stops the allocation if its job wants that after so long without contact. Returns whether it did. */
    synchronized boolean cutOffAfter(Duration silence) {
        DisconnectStrategy strategy = group == null ? null : group.disconnect();
        Duration limit = strategy == null ? Duration.ZERO : strategy.stopOnClientAfter();
        if (limit.isZero() || silence.compareTo(limit) < 0 || isStopWanted()) {
            return false;
        }
        addEventToAll(TaskEvents.now(
                "Disconnected",
                "Stopping, since the node has had no contact with the cluster for its stop_on_client_after of "
                        + TaskEvents.duration(limit)));
        change(it -> it.withCutOff(true).withStopping(true));
        return true;
    }

    /** Fails the allocation by the ordered stop. Its files go when that has ended. */
    void evict(String reason) {
        TaskEvent event = TaskEvents.now(DiskGuard.EVICTED, reason).withFailsTask(true);
        change(it -> it.withLiveTasks(task -> task.after(event)).withStopping(true));
        report();
        trySave();
    }

    synchronized boolean isEvicted() {
        return eviction().isPresent();
    }

    private Optional<TaskEvent> eviction() {
        return record.tasks().values().stream()
                .flatMap(task -> task.state().events().stream())
                .filter(event -> event.type().equals(DiskGuard.EVICTED))
                .findFirst();
    }

    void addEvent(String task, TaskEvent event) {
        changeTask(task, it -> it.after(event));
    }

    /** Adds the event to every task that is not dead. */
    void addEventToAll(TaskEvent event) {
        change(it -> it.withLiveTasks(task -> task.after(event)));
    }

    synchronized void setWithdrawn(String task, boolean out) {
        if (out ? withdrawn.add(task) : withdrawn.remove(task)) {
            changed();
        }
    }

    /** Records the variables that a running task's registrations use. If they are too large to report, the task fails. */
    synchronized void updateServiceVariables(Task task, TaskEnvironment environment, Node node) {
        TaskState before = record.task(task.name()).state();
        if (before.state() != TaskState.Phase.RUNNING || before.failed()) {
            return;
        }
        Map<String, String> used = workload(node).serviceVariables(task, environment);
        if (used.equals(before.serviceVariables())) {
            return;
        }
        AllocRecord next = record.withTask(task.name(), it -> it.withState(before.withServiceVariables(used)));
        int bytes = next.states().values().stream()
                .mapToInt(it -> Json.bytes(it.serviceVariables()).length)
                .sum();
        if (bytes <= TaskState.MAX_SERVICE_VARIABLE_BYTES) {
            change(_ -> next);
        } else {
            String reason =
                    "The variables that the group's services and checks take from the node may have %d bytes, and have %d with %s"
                            .formatted(TaskState.MAX_SERVICE_VARIABLE_BYTES, bytes, String.join(", ", used.keySet()));
            addEvent(task.name(), TaskEvents.now("Setup Failure", reason).withFailsTask(true));
        }
    }

    /** Has the status sent again if it holds something that the cluster's earlier format level had no place for. */
    synchronized void formatLevelRose() {
        if (record.states().values().stream()
                .anyMatch(task -> !task.serviceVariables().isEmpty())) {
            changed();
        }
    }

    /** Replaces the results that come from one source. */
    synchronized void setChecks(Object source, Map<CheckKey, CheckResult> results) {
        // A source holds its task's variables, and a task that is restarted with all others brings new ones.
        checksBySource.compute(source, (_, _) -> results.isEmpty() ? null : Map.copyOf(results));
        var all = new HashMap<CheckKey, CheckResult>();
        checksBySource.values().forEach(all::putAll);
        if (!all.equals(checks)) {
            checks = Map.copyOf(all);
            changed();
            report();
        }
    }

    /** Sends the status now, and returns its revision. */
    synchronized long report() {
        statusSender.sendNow(this, record.ended() != null);
        return revision;
    }

    /** From now on nothing is saved or reported: what an interrupted runner concludes is not true. */
    void abandon() {
        synchronized (saving) {
            abandoned = true;
        }
    }

    boolean isAbandoned() {
        return abandoned;
    }

    void save() throws IOException {
        synchronized (saving) {
            if (abandoned) {
                throw new IOException("the agent is stopping");
            }
            file.save(record());
        }
    }

    /**
     * Saves the record or logs the failure. It suits a change that has happened already, and that a new agent would
     * find out again.
     */
    boolean trySave() {
        try {
            save();
            return true;
        } catch (IOException e) {
            LOG.log(abandoned ? Level.DEBUG : Level.WARNING, "Cannot save the record of allocation {0}: {1}", id, e);
            return false;
        }
    }

    @Override
    public synchronized boolean isUncommitted() {
        // Without the job it is not known what serves, and to say "nothing" would deregister a running task.
        boolean known = job != null || !record.prepared() || record.stopping();
        return known
                && !abandoned
                && assignmentStatus == AssignmentStatus.ASSIGNED
                && revision > assigned().statusRevision()
                && !assigned().clientStatus().isTerminal();
    }

    @Override
    public AllocationStatus statusToSend() {
        return StatusTrimmer.fitted(status(), assigned());
    }

    synchronized AllocationStatus status() {
        Map<String, TaskState> states = record.states();
        boolean groupServing = false;
        if (job != null && !record.stopping() && !hostStopping) {
            var serving = new ServingRules(record, group(), withdrawn);
            groupServing = serving.ofGroup();
            for (Task task : group().tasks()) {
                states.computeIfPresent(task.name(), (_, state) -> state.withServing(serving.of(task)));
            }
        }
        ClientStatus status = record.clientStatus();
        return new AllocationStatus(
                id, revision, status, describe(status), states, record.network(), groupServing, checks);
    }

    /** This count rises with everything that wakes the waiters. */
    synchronized long changes() {
        return changes;
    }

    synchronized void wake() {
        changes++;
        notifyAll();
    }

    void wakeWhenDone(CompletableFuture<?> work) {
        var _ = work.whenComplete((_, _) -> wake());
    }

    synchronized void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            wait();
        }
    }

    /** Returns whether the condition came to hold. */
    synchronized boolean await(BooleanSupplier condition, Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return true;
    }

    private void changed() {
        revision++;
        statusSender.sendSoon(this);
        wake();
    }

    private String describe(ClientStatus status) {
        return switch (status) {
            case RUNNING -> "Tasks are running";
            case COMPLETE -> "All tasks have completed";
            case FAILED -> eviction().map(TaskEvent::displayMessage).orElse("Failed tasks");
            case LOST -> "stopped by its node: disconnect.stop_on_client_after";
            default -> "No tasks have started";
        };
    }
}

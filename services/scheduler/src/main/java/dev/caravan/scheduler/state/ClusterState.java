package dev.caravan.scheduler.state;

import dev.caravan.events.cluster.ClusterSnapshot;
import dev.caravan.events.cluster.Event;
import dev.caravan.events.cluster.Payload;
import dev.caravan.events.plan.PlanOutcome;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.alloc.ForgottenAllocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.SchedulerConfig;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.job.JobType;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.SchedulerSees;
import dev.caravan.model.kind.Scope;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.fleet.Fleet;
import dev.caravan.scheduler.fleet.FleetHost;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cluster state holds the committed jobs and nodes at one index. */
public final class ClusterState {
    /** An observer hears of the changes that may call for a decision. */
    public interface Observer {
        Observer NONE = new Observer() {};

        default void jobChanged(JobState job, Trigger cause) {}

        /** A routine report changed nothing of what is wanted, and did not end the allocation. */
        default void routineReport(JobState job, Allocation allocation) {}

        default void nodeChanged(Node node) {}

        default void nodeRemoved(NodeId node) {}

        default void planDecided(PlanOutcome outcome) {}
    }

    private final Map<JobKey, JobState> jobs = new LinkedHashMap<>();
    private final Set<JobKey> perNodeJobs = new LinkedHashSet<>();
    private final Fleet fleet = new Fleet();
    private final Map<Kind<?>, Map<String, Object>> records = new HashMap<>();

    public ClusterState(ClusterSnapshot snapshot) {
        fleet.configure(snapshot.config());
        snapshot.nodes().forEach(fleet::put);
        snapshot.records().forEach(record -> apply(record, false, Observer.NONE));
        snapshot.jobs().forEach(this::put);
        snapshot.earlierVersions().forEach(job -> stateOf(job.key()).putEarlier(job));
        snapshot.evaluations()
                .forEach(evaluation -> stateOf(evaluation.jobKey()).put(evaluation));
        snapshot.deployments()
                .forEach(deployment -> stateOf(deployment.jobKey()).put(deployment));
        for (Allocation allocation : snapshot.allocations()) {
            stateOf(allocation.jobKey()).put(allocation);
            fleet.charge(allocation);
        }
    }

    public Fleet fleet() {
        return fleet;
    }

    public Collection<JobState> jobs() {
        return Collections.unmodifiableCollection(jobs.values());
    }

    /** The state is empty, and not kept, for a name that nothing is known of. */
    public JobState job(JobKey key) {
        JobState known = jobs.get(key);
        return known != null ? known : new JobState(key);
    }

    /** Returns the records, by key, of a kind that is declared {@link SchedulerSees#ALL}. */
    @SuppressWarnings("unchecked") // Only keep() adds records, each under its own kind.
    public <V> Map<String, V> records(Kind<V> kind) {
        return (Map<String, V>) Collections.unmodifiableMap(records.getOrDefault(kind, Map.of()));
    }

    public int formatLevel() {
        FormatLevel recorded = records(Kind.FORMAT).get(FormatLevel.KEY);
        return recorded == null ? FormatLevel.FIRST : recorded.level();
    }

    /** Applies one whole commit. */
    public void apply(List<Event> events, Observer observer) {
        // Nodes come first, so that an allocation always finds the node that it is charged to.
        for (Event event : events) {
            if (event.payload().value() instanceof Node node) {
                apply(node, event.deleted(), observer);
            }
        }
        for (Event event : events) {
            switch (event.payload().value()) {
                case JobOutline job -> apply(job, event.deleted(), observer);
                case Evaluation evaluation -> apply(evaluation, event.deleted(), observer);
                case Allocation allocation -> apply(allocation, event.deleted(), observer);
                case Deployment deployment -> apply(deployment, event.deleted(), observer);
                case PlanOutcome outcome -> observer.planDecided(outcome);
                case SchedulerConfig config -> fleet.configure(config);
                case Node _ -> {}
                default -> apply(event.payload(), event.deleted(), observer);
            }
        }
    }

    private void apply(Payload record, boolean deleted, Observer observer) {
        // It concerns its node alone, so that a node's word makes no work for the job that it names.
        if (record.value() instanceof ForgottenAllocation forgotten) {
            fleet.count(forgotten, deleted);
            return;
        }
        record.kind()
                .filter(kind -> kind.schedulerSees() == SchedulerSees.ALL)
                .ifPresent(kind -> keep(kind, record.value(), deleted, observer));
    }

    private <V> void keep(Kind<V> kind, Object untyped, boolean deleted, Observer observer) {
        V value = kind.type().cast(untyped);
        records.computeIfAbsent(kind, _ -> new TreeMap<>())
                .compute(kind.keyOf(value), (_, _) -> deleted ? null : value);
        for (Scope scope : kind.scopesOf(value)) {
            if (scope instanceof Scope.OfJob(JobKey key)) {
                observer.jobChanged(job(key), Trigger.DEPLOYMENT_WATCHER);
            }
        }
    }

    private void apply(Node node, boolean deleted, Observer observer) {
        FleetHost known = fleet.host(node.id());
        Trigger cause = known == null ? null : deleted ? Trigger.NODE_UPDATE : concern(known.node(), node);
        if (known != null && cause != null) {
            known.allocations().forEach(allocation -> observer.jobChanged(job(allocation.jobKey()), cause));
        }
        if (deleted || known == null || known.node().schedulingIndex() != node.schedulingIndex()) {
            perNodeJobs.forEach(job -> observer.jobChanged(job(job), Trigger.NODE_UPDATE));
        }
        if (deleted) {
            fleet.remove(node.id());
            observer.nodeRemoved(node.id());
        } else {
            fleet.put(node);
            observer.nodeChanged(node);
        }
    }

    /** Returns why a change of a node concerns the jobs that run on it, if it does. */
    private static @Nullable Trigger concern(Node before, Node now) {
        if (before.status() != now.status()) {
            return now.status().isSilent() ? Trigger.NODE_UPDATE : Trigger.RECONNECT;
        }
        return Objects.equals(before.drainStrategy(), now.drainStrategy()) ? null : Trigger.NODE_DRAIN;
    }

    private void apply(JobOutline job, boolean deleted, Observer observer) {
        JobState state = stateOf(job.key());
        if (deleted) {
            state.removeJob();
            perNodeJobs.remove(job.key());
            observer.jobChanged(state, Trigger.JOB_DEREGISTER);
            dropIfEmpty(state);
        } else if (put(job)) {
            observer.jobChanged(state, Trigger.JOB_REGISTER);
        }
    }

    private void apply(Evaluation evaluation, boolean deleted, Observer observer) {
        JobState state = stateOf(evaluation.jobKey());
        if (deleted || evaluation.status().isTerminal()) {
            state.remove(evaluation.id());
            dropIfEmpty(state);
            return;
        }
        state.put(evaluation);
        // Any open evaluation lets a sysbatch job run on nodes that have joined since its last.
        if (evaluation.status() == EvalStatus.PENDING || evaluation.type() == JobType.SYSBATCH) {
            observer.jobChanged(state, evaluation.triggeredBy());
        }
    }

    private void apply(Allocation allocation, boolean deleted, Observer observer) {
        JobState state = stateOf(allocation.jobKey());
        if (deleted) {
            state.remove(allocation.id());
            fleet.discharge(allocation);
            dropIfEmpty(state);
            return;
        }
        Allocation before = state.put(allocation);
        fleet.charge(allocation);
        if (before != null && before.allocModifyIndex() == allocation.allocModifyIndex()) {
            observer.routineReport(state, allocation);
        } else {
            observer.jobChanged(state, cause(before, allocation));
            if (allocation.clientStatus().isTerminal()) {
                systemJobsDueToLeave(allocation).forEach(due -> observer.jobChanged(due, Trigger.NODE_DRAIN));
            }
        }
    }

    /** Returns the jobs on the node that an allocation has left, if that is draining and only system jobs remain. */
    public Stream<JobState> systemJobsDueToLeave(Allocation gone) {
        FleetHost host = fleet.host(gone.nodeId());
        return host != null && host.node().drainStrategy() != null && host.runsOnlySystemJobs()
                ? host.allocations().stream().map(allocation -> job(allocation.jobKey()))
                : Stream.empty();
    }

    private static Trigger cause(@Nullable Allocation before, Allocation now) {
        if (before == null || !before.isLive() || now.isLive()) {
            return Trigger.DEPLOYMENT_WATCHER;
        }
        return now.desiredStatus() == DesiredStatus.RUN ? Trigger.ALLOC_FAILURE : Trigger.ALLOC_STOP;
    }

    private void apply(Deployment deployment, boolean deleted, Observer observer) {
        JobState state = stateOf(deployment.jobKey());
        if (deleted) {
            state.remove(deployment.id());
            dropIfEmpty(state);
        } else {
            state.put(deployment);
            observer.jobChanged(state, Trigger.DEPLOYMENT_WATCHER);
        }
    }

    /** Returns whether it is a new version. */
    private boolean put(JobOutline job) {
        if ((job.type() == JobType.SYSTEM || job.type() == JobType.SYSBATCH) && !job.stop()) {
            perNodeJobs.add(job.key());
        } else {
            perNodeJobs.remove(job.key());
        }
        return stateOf(job.key()).put(job);
    }

    private JobState stateOf(JobKey key) {
        return jobs.computeIfAbsent(key, JobState::new);
    }

    private void dropIfEmpty(JobState state) {
        if (state.isEmpty()) {
            jobs.remove(state.key());
        }
    }
}

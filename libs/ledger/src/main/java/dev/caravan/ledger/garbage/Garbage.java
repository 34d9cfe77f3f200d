package dev.caravan.ledger.garbage;

import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.job.JobType;
import dev.caravan.model.json.Nanos;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Scope;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeStatus;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.JobStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Garbage is what may leave the live state. An ended allocation that the scheduler still reasons from never does:
 * without it, finished batch work would run again, and a failure that is out of attempts would get new ones.
 *
 * @param work allocations, evaluations, deployments and old versions must be unchanged since before this
 * @param jobs likewise for all of a job that has ended
 * @param nodes a node must have been down since before this
 */
public record Garbage(Instant work, Instant jobs, Instant nodes) {
    /** As many as Nomad keeps, so that {@code job revert} reaches as far back. */
    private static final int KEPT_VERSIONS = 6;

    /** One record to be moved to history. */
    public record Item<V>(Kind<V> kind, V value) {}

    /** Every job that has any records, purged ones included. */
    public static Stream<JobKey> jobsIn(State state) {
        return Stream.of(
                        state.table(Kind.JOB).all().map(JobOutline::key),
                        state.table(Kind.EVALUATION).all().map(Evaluation::jobKey),
                        state.table(Kind.ALLOCATION).all().map(Allocation::jobKey),
                        state.table(Kind.DEPLOYMENT).all().map(Deployment::jobKey))
                .flatMap(keys -> keys)
                .distinct();
    }

    public List<Item<?>> of(State state, JobKey key) {
        JobOutline job = state.job(key).orElse(null);
        var items = new ArrayList<Item<?>>();
        if (job != null && isOver(state, job)) {
            Stream.<Kind<?>>of(Kind.JOB, Kind.VERSION, Kind.SCALING, Kind.ALLOCATION, Kind.EVALUATION, Kind.DEPLOYMENT)
                    .forEach(kind -> addAll(items, state, kind, key));
            return items;
        }
        Map<Boolean, List<Allocation>> allocations = state.table(Kind.ALLOCATION)
                .ofJob(key)
                .collect(Collectors.partitioningBy(it -> isSpent(it, job) && isBefore(it.modifyTime(), work)));
        List<Allocation> staying = allocations.getOrDefault(false, List.of());
        allocations.getOrDefault(true, List.of()).forEach(it -> items.add(new Item<>(Kind.ALLOCATION, it)));
        evaluations(state, key, job != null).forEach(it -> items.add(new Item<>(Kind.EVALUATION, it)));
        deployments(state, key, job != null, staying).forEach(it -> items.add(new Item<>(Kind.DEPLOYMENT, it)));
        versions(state, key, staying).forEach(it -> items.add(new Item<>(Kind.VERSION, it)));
        return items;
    }

    public boolean includes(State state, Node node) {
        return node.status() == NodeStatus.DOWN
                && Instant.ofEpochSecond(node.statusUpdatedAt()).isBefore(nodes)
                && state.table(Kind.ALLOCATION).in(new Scope.OfNode(node.id())).allMatch(Allocation::isSettled);
    }

    /** A service that is scaled to nothing is dead too, but is still wanted. */
    private boolean isOver(State state, JobOutline job) {
        return job.status() == JobStatus.DEAD
                && (job.stop() || job.type() == JobType.BATCH || job.type() == JobType.SYSBATCH)
                && isBefore(job.submitTime(), jobs)
                && state.table(Kind.ALLOCATION)
                        .ofJob(job.key())
                        .allMatch(it -> it.isSettled() && isBefore(it.modifyTime(), jobs))
                && state.table(Kind.EVALUATION)
                        .ofJob(job.key())
                        .allMatch(it -> it.status().isTerminal());
    }

    private static boolean isSpent(Allocation allocation, @Nullable JobOutline job) {
        if (!allocation.isSettled()) {
            return false;
        }
        boolean orphaned = job == null || job.createIndex() != allocation.jobCreateIndex();
        boolean runsOnce = allocation.jobType() == JobType.BATCH || allocation.jobType() == JobType.SYSBATCH;
        return orphaned
                || allocation.nextAllocation() != null
                || (!runsOnce && allocation.desiredStatus() != DesiredStatus.RUN);
    }

    /** The latest says why something is not placed, so it stays with its job. */
    private Stream<Evaluation> evaluations(State state, JobKey key, boolean keepLatest) {
        return state.table(Kind.EVALUATION)
                .ofJob(key)
                .filter(it -> it.status().isTerminal())
                .sorted(Comparator.comparing((Evaluation it) -> it.status() != EvalStatus.CANCELED)
                        .thenComparingLong(Evaluation::modifyIndex)
                        .reversed())
                .skip(keepLatest ? 1 : 0)
                .filter(it -> isBefore(it.modifyTime(), work));
    }

    private Stream<Deployment> deployments(State state, JobKey key, boolean keepLatest, List<Allocation> staying) {
        Set<DeploymentId> inUse = staying.stream()
                .flatMap(it -> Stream.ofNullable(it.deploymentId()))
                .collect(Collectors.toSet());
        return state.table(Kind.DEPLOYMENT)
                .ofJob(key)
                .sorted(Comparator.comparingLong(Deployment::createIndex).reversed())
                .skip(keepLatest ? 1 : 0)
                .filter(it -> !it.status().isActive() && !inUse.contains(it.id()) && isBefore(it.modifyTime(), work));
    }

    private Stream<JobOutline> versions(State state, JobKey key, List<Allocation> staying) {
        List<JobOutline> versions = state.versions(key);
        Set<Long> needed = Stream.concat(
                        staying.stream().map(Allocation::jobVersion),
                        versions.stream().filter(JobOutline::stable).limit(1).map(JobOutline::version))
                .collect(Collectors.toSet());
        return versions.stream()
                .skip(KEPT_VERSIONS)
                .filter(it -> !needed.contains(it.version()) && isBefore(it.submitTime(), work));
    }

    private static <V> void addAll(List<Item<?>> items, State state, Kind<V> kind, JobKey key) {
        state.table(kind).ofJob(key).forEach(value -> items.add(new Item<>(kind, value)));
    }

    private static boolean isBefore(long nanos, Instant limit) {
        return Nanos.toInstant(nanos).isBefore(limit);
    }
}

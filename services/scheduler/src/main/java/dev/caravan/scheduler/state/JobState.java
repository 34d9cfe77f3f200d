package dev.caravan.scheduler.state;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.scheduler.health.FirstSeen;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A job state holds all that is committed under one job's name. After a purge there may be allocations and no job. */
public final class JobState {
    private final JobKey key;
    private final Map<Long, JobOutline> earlierVersions = new HashMap<>();
    private final Map<AllocId, Allocation> allocations = new LinkedHashMap<>();
    private final Map<AllocId, FirstSeen> firstSeen = new HashMap<>();
    private final Map<DeploymentId, Deployment> deployments = new LinkedHashMap<>();
    private final Map<EvalId, Evaluation> openEvaluations = new LinkedHashMap<>();
    private @Nullable JobOutline job;

    public JobState(JobKey key) {
        this.key = key;
    }

    /** Returns a copy in which this version has been submitted, for a dry run. */
    public JobState with(JobOutline submitted) {
        var copy = new JobState(key);
        copy.earlierVersions.putAll(earlierVersions);
        copy.allocations.putAll(allocations);
        copy.firstSeen.putAll(firstSeen);
        copy.deployments.putAll(deployments);
        copy.job = job;
        copy.put(submitted);
        return copy;
    }

    /** Returns whether it is a new version. */
    boolean put(JobOutline latest) {
        JobOutline before = job;
        job = latest;
        if (before != null && before.jobModifyIndex() == latest.jobModifyIndex()) {
            return false;
        }
        if (before != null && before.createIndex() == latest.createIndex()) {
            earlierVersions
                    .keySet()
                    .retainAll(allocations.values().stream()
                            .filter(each -> each.nextAllocation() == null || each.isLive())
                            .map(Allocation::jobVersion)
                            .collect(Collectors.toSet()));
            putEarlier(before);
        } else {
            earlierVersions.clear();
        }
        return true;
    }

    void putEarlier(JobOutline version) {
        earlierVersions.put(version.version(), version);
    }

    void removeJob() {
        job = null;
        earlierVersions.clear();
    }

    /** Returns what it replaces. */
    @Nullable
    Allocation put(Allocation allocation) {
        Allocation before = allocations.put(allocation.id(), allocation);
        if (allocation.isWatched()) {
            boolean sameDeployment = before != null && Objects.equals(before.deploymentId(), allocation.deploymentId());
            firstSeen.put(
                    allocation.id(), (sameDeployment ? firstSeen(allocation.id()) : FirstSeen.NONE).after(allocation));
        } else {
            firstSeen.remove(allocation.id());
        }
        return before;
    }

    void remove(AllocId id) {
        allocations.remove(id);
        firstSeen.remove(id);
    }

    void put(Deployment deployment) {
        deployments.put(deployment.id(), deployment);
    }

    void remove(DeploymentId id) {
        deployments.remove(id);
    }

    void put(Evaluation evaluation) {
        openEvaluations.put(evaluation.id(), evaluation);
    }

    void remove(EvalId id) {
        openEvaluations.remove(id);
    }

    boolean isEmpty() {
        return job == null && allocations.isEmpty() && deployments.isEmpty() && openEvaluations.isEmpty();
    }

    public JobKey key() {
        return key;
    }

    public @Nullable JobOutline job() {
        return job;
    }

    /** A superseded version is kept while an allocation of it is live, or has no successor. */
    public Optional<JobOutline> version(long version) {
        return Optional.ofNullable(job != null && job.version() == version ? job : earlierVersions.get(version));
    }

    public Collection<Allocation> allocations() {
        return Collections.unmodifiableCollection(allocations.values());
    }

    public FirstSeen firstSeen(AllocId id) {
        return firstSeen.getOrDefault(id, FirstSeen.NONE);
    }

    public Collection<Deployment> deployments() {
        return Collections.unmodifiableCollection(deployments.values());
    }

    /** Returns the deployment of the current version, whatever its status. */
    public @Nullable Deployment currentDeployment() {
        for (Deployment deployment : deployments.values()) {
            if (job != null
                    && deployment.jobCreateIndex() == job.createIndex()
                    && deployment.jobVersion() == job.version()) {
                return deployment;
            }
        }
        return null;
    }

    /** Returns the evaluations that are pending or blocked. */
    public Collection<Evaluation> openEvaluations() {
        return Collections.unmodifiableCollection(openEvaluations.values());
    }
}

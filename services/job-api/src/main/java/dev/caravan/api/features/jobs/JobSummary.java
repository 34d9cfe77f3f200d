package dev.caravan.api.features.jobs;

import dev.caravan.api.store.Watch;
import dev.caravan.ledger.jobs.ChildRules;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Scope;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.JobStatus;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A job summary tells how many of each group's allocations are in each state. It is counted when read, so it cannot
 * drift.
 */
public record JobSummary(
        String jobId,
        String namespace,
        Map<String, Counts> summary,
        Children children,
        long createIndex,
        long modifyIndex) {

    public record Counts(int queued, int starting, int running, int complete, int failed, int lost, int unknown) {}

    /** This record counts the children of a periodic or parameterized job. */
    public record Children(int pending, int running, int dead) {}

    public static Watch watch(JobKey job) {
        return Watch.ofJob(job, Kind.JOB, Kind.ALLOCATION, Kind.EVALUATION);
    }

    public static JobSummary of(State state, JobOutline job) {
        var tallies = new TreeMap<String, List<ClientStatus>>();
        job.taskGroups().forEach(group -> tallies.put(group.name(), new ArrayList<>()));
        state.table(Kind.ALLOCATION)
                .ofJob(job.key())
                .filter(it -> it.jobCreateIndex() == job.createIndex())
                .forEach(it -> tallies.computeIfAbsent(it.taskGroup(), _ -> new ArrayList<>())
                        .add(it.clientStatus()));
        Map<String, Integer> queued = queued(state, job);
        var summary = new TreeMap<String, Counts>();
        tallies.forEach((group, statuses) -> summary.put(
                group,
                new Counts(
                        queued.getOrDefault(group, 0),
                        Collections.frequency(statuses, ClientStatus.PENDING),
                        Collections.frequency(statuses, ClientStatus.RUNNING),
                        Collections.frequency(statuses, ClientStatus.COMPLETE),
                        Collections.frequency(statuses, ClientStatus.FAILED),
                        Collections.frequency(statuses, ClientStatus.LOST),
                        Collections.frequency(statuses, ClientStatus.UNKNOWN))));
        var scope = new Scope.OfJob(job.key());
        long modified = Math.max(job.modifyIndex(), state.table(Kind.ALLOCATION).index(scope));
        return new JobSummary(job.id(), job.namespace(), summary, children(state, job), job.createIndex(), modified);
    }

    private static Children children(State state, JobOutline job) {
        List<JobStatus> all = job.isTemplate()
                ? ChildRules.children(state, job.key()).map(JobOutline::status).toList()
                : List.of();
        return new Children(
                Collections.frequency(all, JobStatus.PENDING),
                Collections.frequency(all, JobStatus.RUNNING),
                Collections.frequency(all, JobStatus.DEAD));
    }

    /** What the latest evaluation could not place. */
    private static Map<String, Integer> queued(State state, JobOutline job) {
        return job.stop()
                ? Map.of()
                : state.table(Kind.EVALUATION)
                        .ofJob(job.key())
                        .filter(it -> it.status() == EvalStatus.COMPLETE && it.createIndex() >= job.createIndex())
                        .max(Comparator.comparingLong(Evaluation::modifyIndex))
                        .map(Evaluation::queuedAllocations)
                        .orElse(Map.of());
    }
}

package dev.caravan.api.features.why;

import dev.caravan.jobspec.periodic.LaunchTimes;
import dev.caravan.ledger.allocations.ForgottenAllocations;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.Periodic;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** This record tells why a job is not running, or not healthy. */
public record Why(String jobId, String namespace, long version, boolean ok, String summary, List<Obstacle> obstacles) {
    private static final int MAX_OBSTACLES = 50;

    public static Why of(State state, JobOutline job, Instant now) {
        List<Allocation> allocations = state.table(Kind.ALLOCATION)
                .ofJob(job.key())
                .filter(it -> it.jobCreateIndex() == job.createIndex())
                .toList();
        List<Obstacle> obstacles = job.stop()
                ? List.of(Obstacle.of(
                        Obstacle.Stage.EVALUATION,
                        "",
                        "the job is stopped",
                        "submit it again, or run `nomad job start`"))
                : Stream.of(
                                SchedulingObstacles.of(state, job, now),
                                Obstacle.merged(allocations.stream()
                                        .flatMap(it -> new AllocationObstacles(state, job, it, now).all())),
                                SharedNames.of(state, job),
                                DeploymentObstacles.of(state, job))
                        .flatMap(found -> found)
                        .sorted(Comparator.comparing(Obstacle::stage))
                        .limit(MAX_OBSTACLES)
                        .toList();
        return new Why(
                        job.id(),
                        job.namespace(),
                        job.version(),
                        obstacles.isEmpty(),
                        summary(job, allocations, now),
                        obstacles)
                .withForgotten(ForgottenAllocations.shownOfJob(state, job.key()).toList());
    }

    /** Answers for a job that only its nodes know, after a restore. */
    public static Why ofForgottenJob(State state, JobKey key) {
        List<Allocation> forgotten = ForgottenAllocations.shownOfJob(state, key).toList();
        long version =
                forgotten.stream().mapToLong(Allocation::jobVersion).max().orElseThrow(() -> Refusal.notFound("job"));
        return new Why(key.id(), key.namespace(), version, false, "the job is not registered", List.of())
                .withForgotten(forgotten);
    }

    private Why withForgotten(List<Allocation> forgotten) {
        List<Obstacle> all = Stream.concat(obstacles.stream(), ForgottenObstacles.of(forgotten))
                .limit(MAX_OBSTACLES)
                .toList();
        return new Why(jobId, namespace, version, all.isEmpty(), summary + ForgottenObstacles.summary(forgotten), all);
    }

    /** Adds what only the job's specification can tell. */
    public Why withIgnoredSettings(JobOutline job, Job spec) {
        List<Obstacle> all = Stream.concat(
                        obstacles.stream(), job.stop() ? Stream.empty() : IgnoredSettings.of(job, spec))
                .sorted(Comparator.comparing(Obstacle::stage))
                .limit(MAX_OBSTACLES)
                .toList();
        return new Why(jobId, namespace, version, all.isEmpty(), summary, all);
    }

    private static String summary(JobOutline job, List<Allocation> allocations, Instant now) {
        Periodic periodic = job.periodic();
        if (job.parameterizedJob() != null) {
            return "it runs when it is dispatched";
        }
        if (periodic != null) {
            return new LaunchTimes(periodic)
                    .after(now)
                    .filter(_ -> !job.stop())
                    .map(at -> "its next launch is at " + at)
                    .orElse("it has no further launch");
        }
        long running = allocations.stream()
                .filter(it -> it.isLive() && it.clientStatus() == ClientStatus.RUNNING)
                .map(it -> it.isHandingOver() || it.arriving()
                        ? it.name()
                        : it.id().value())
                .distinct()
                .count();
        long canaries = allocations.stream()
                .filter(it -> it.isLive() && it.clientStatus() == ClientStatus.RUNNING && it.isCanary())
                .count();
        long complete = allocations.stream()
                .filter(it -> it.desiredStatus() == DesiredStatus.RUN && it.clientStatus() == ClientStatus.COMPLETE)
                .count();
        boolean counted = job.type() == JobType.SERVICE || job.type() == JobType.BATCH;
        return (running - canaries)
                + (counted
                        ? " of "
                                + job.taskGroups().stream()
                                        .mapToLong(GroupOutline::count)
                                        .sum()
                        : "")
                + " running"
                + (canaries == 0 ? "" : canaries == 1 ? ", and a canary" : ", and " + canaries + " canaries")
                + (complete > 0 ? ", " + complete + " complete" : "");
    }
}

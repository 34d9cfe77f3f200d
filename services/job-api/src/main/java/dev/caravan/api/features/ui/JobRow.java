package dev.caravan.api.features.ui;

import dev.caravan.api.features.why.Obstacle;
import dev.caravan.api.features.why.Why;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.declare.Spelled;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.model.outline.JobStatus;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A job row shows a job, and says in short whether it is all right.
 *
 * @param trouble its first obstacle, or empty
 */
public record JobRow(
        String id,
        String namespace,
        String parentId,
        JobType type,
        long version,
        long submitTime,
        Standing standing,
        String summary,
        String trouble,
        List<Group> groups) {

    /** What most needs a look comes first. */
    public enum Standing implements Spelled {
        FAILED,
        BLOCKED,
        DEGRADED,
        DEPLOYING,
        /** Nothing stands in its way but a drain. */
        MIGRATING,
        STARTING,
        HEALTHY,
        /** Periodic or parameterized. */
        READY,
        COMPLETE,
        STOPPED
    }

    /** @param allocations by status, without those that were stopped or replaced */
    public record Group(String name, int count, Map<String, Long> allocations) {}

    private static final Listing.Criteria<JobRow> CRITERIA = new Listing.Criteria<>(
            it -> Stream.of(it.id, it.namespace, Listing.word(it.type)),
            it -> it.standing.text(),
            Comparator.comparing((JobRow it) -> it.standing.compareTo(Standing.DEGRADED) > 0)
                    .thenComparing(it -> it.standing.compareTo(Standing.COMPLETE) >= 0)
                    .thenComparing(JobRow::id)
                    .thenComparing(JobRow::namespace));

    /**
     * Jobs in trouble come first and ended ones last. Children show under their parent, or in a search.
     *
     * @param parent the job whose launches are wanted, or empty
     */
    public static Listing<JobRow> list(
            State state, Selection selection, String parent, Listing.Request request, Instant now) {
        boolean anyParent = parent.isEmpty()
                && (selection.job().isPresent() || !request.words().isEmpty());
        return CRITERIA.list(
                selection
                        .ofJob(state, Kind.JOB)
                        .filter(job -> selection.namespaces().test(job.namespace()))
                        .filter(job -> anyParent || job.parentId().equals(parent))
                        .map(job -> of(state, job, now)),
                request);
    }

    private static JobRow of(State state, JobOutline job, Instant now) {
        Why why = Why.of(state, job, now);
        Map<String, List<Allocation>> current = state.table(Kind.ALLOCATION)
                .ofJob(job.key())
                .filter(it -> it.jobCreateIndex() == job.createIndex()
                        && it.desiredStatus() == DesiredStatus.RUN
                        && it.nextAllocation() == null)
                .collect(Collectors.groupingBy(Allocation::taskGroup));
        return new JobRow(
                job.id(),
                job.namespace(),
                job.parentId(),
                job.type(),
                job.version(),
                job.submitTime(),
                standing(state, job, why),
                why.summary(),
                why.ok() || job.stop() ? "" : why.obstacles().getFirst().text(),
                job.taskGroups().stream()
                        .map(group -> new Group(
                                group.name(),
                                group.count(),
                                Listing.tally(current.getOrDefault(group.name(), List.of()).stream()
                                        .map(it -> Listing.word(it.clientStatus())))))
                        .toList());
    }

    private static Standing standing(State state, JobOutline job, Why why) {
        boolean dead = job.status() == JobStatus.DEAD;
        if (job.stop()) {
            return Standing.STOPPED;
        }
        if (job.isTemplate()) {
            return Standing.READY;
        }
        if (why.obstacles().stream().anyMatch(it -> it.stage() == Obstacle.Stage.PLACEMENT)) {
            return Standing.BLOCKED;
        }
        if (dead) {
            return why.ok() ? Standing.COMPLETE : Standing.FAILED;
        }
        Optional<Deployment> active = state.table(Kind.DEPLOYMENT)
                .ofJob(job.key())
                .filter(it -> it.status().isActive())
                .findFirst();
        if (active.isPresent()) {
            boolean ailing = active.get().taskGroups().values().stream().anyMatch(group -> group.unhealthyAllocs() > 0);
            return ailing ? Standing.DEGRADED : Standing.DEPLOYING;
        }
        if (why.ok()) {
            return Standing.HEALTHY;
        }
        if (why.obstacles().stream().allMatch(it -> it.stage() == Obstacle.Stage.DRAIN)) {
            return Standing.MIGRATING;
        }
        return job.status() == JobStatus.PENDING ? Standing.STARTING : Standing.DEGRADED;
    }
}

package dev.caravan.api.features.names;

import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.workload.ConsulNames;
import dev.caravan.workload.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * This class finds the names that a stored job uses in Consul: those of its current version, and of its allocations. An
 * allocation counts until it is collected, so that a name is not free while one waits for its replacement.
 */
public final class NamesInUse {
    private static final System.Logger LOG = System.getLogger(NamesInUse.class.getName());

    private NamesInUse() {}

    /** Returns the jobs that may use any name, oldest first. */
    public static List<JobKey> candidates(State state) {
        return state.table(Kind.JOB)
                .all()
                .sorted(Comparator.comparingLong(JobOutline::createIndex))
                .map(JobOutline::key)
                .filter(job -> state.versions(job).stream()
                        .flatMap(it -> it.taskGroups().stream())
                        .anyMatch(GroupOutline::usesConsul))
                .toList();
    }

    public static Stream<SpecHash> specsOf(State state, JobKey job) {
        return Stream.concat(
                state.job(job).stream().map(JobOutline::specHash),
                state.table(Kind.ALLOCATION).ofJob(job).map(Allocation::specHash));
    }

    /** @param specs those that {@link #specsOf} names */
    public static Set<String> of(State state, JobKey job, Map<SpecHash, Job> specs) {
        var names = new TreeSet<String>();
        state.job(job)
                .ifPresent(it -> names.addAll(ConsulNames.declared(Objects.requireNonNull(specs.get(it.specHash())))));
        state.table(Kind.ALLOCATION)
                .ofJob(job)
                .forEach(allocation -> state.node(allocation.nodeId())
                        .ifPresent(node -> names.addAll(of(
                                state,
                                new Workload(
                                        Objects.requireNonNull(specs.get(allocation.specHash())), allocation, node)))));
        return names;
    }

    /** consul-sync registers nothing for such an allocation either, and it must not hold up the other jobs. */
    private static Set<String> of(State state, Workload workload) {
        try {
            var names = new TreeSet<>(ConsulNames.of(workload));
            if (ConsulNames.isAnyUnknown(workload)) {
                // It may stand for any name that the job holds.
                state.table(Kind.SERVICE_CLAIM)
                        .ofJob(workload.allocation().jobKey())
                        .forEach(it -> names.add(it.name()));
            }
            return names;
        } catch (RuntimeException e) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "The services of allocation {0} cannot be worked out: {1}",
                    workload.allocation().id(),
                    e.getClass().getSimpleName());
            return Set.of();
        }
    }
}

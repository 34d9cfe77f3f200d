package dev.caravan.consul.sync;

import dev.caravan.consul.diff.OwnerMarks;
import dev.caravan.consul.diff.WantedService;
import dev.caravan.consul.report.ConsulStatus;
import dev.caravan.events.feed.NodeView;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Provider;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.ConsulAgent;
import dev.caravan.workload.ConsulNames;
import dev.caravan.workload.Registration;
import dev.caravan.workload.Resolution;
import dev.caravan.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An allocation intent says what one allocation wants Consul to hold.
 *
 * @param usesConsul whether its group declares any Consul service; false while its job is unknown
 * @param known false while it serves and its job, or the verdict on one of its names, has not been fetched. Its entries are then left as they are
 */
record AllocationIntent(
        Allocation allocation,
        boolean known,
        boolean usesConsul,
        List<WantedService> entries,
        List<ConsulStatus.Problem> unresolved) {

    /** An allocation whose services cannot be worked out says why, and keeps no other from being synced. */
    static AllocationIntent of(Allocation allocation, NodeView view, @Nullable Job job, String credential) {
        try {
            return resolved(allocation, view, job, credential);
        } catch (RuntimeException e) {
            // The exception's own message could quote the job, and statuses are public.
            String reason = "consul-sync could not work out the group's services: "
                    + e.getClass().getSimpleName();
            System.getLogger(AllocationIntent.class.getName())
                    .log(
                            System.Logger.Level.ERROR,
                            "Allocation " + allocation.id() + ": " + reason + " at "
                                    + Stream.of(e.getStackTrace()).limit(3).toList());
            return new AllocationIntent(
                    allocation,
                    true,
                    true,
                    List.of(),
                    List.of(new ConsulStatus.Problem(allocation.taskGroup(), null, reason)));
        }
    }

    private static AllocationIntent resolved(
            Allocation allocation, NodeView view, @Nullable Job job, String credential) {
        if (job == null) {
            return new AllocationIntent(allocation, !Workload.isServing(allocation), false, List.of(), List.of());
        }
        var workload = new Workload(job, allocation, view.node());
        if (!Workload.isServing(allocation)) {
            return new AllocationIntent(allocation, true, usesConsul(workload.group()), List.of(), List.of());
        }
        ConsulAgent agent = view.node().consul();
        var marks = new OwnerMarks(
                view.cluster(),
                view.timeline(),
                view.node().id(),
                agent == null ? "" : agent.url().toString(),
                credential);
        Resolution due = workload.registrations().only(Provider.CONSUL);
        return new AllocationIntent(
                allocation,
                true,
                usesConsul(workload.group()),
                due.services().stream()
                        .map(service -> WantedService.of(service, marks))
                        .toList(),
                due.unresolved().stream()
                        .map(each -> new ConsulStatus.Problem(each.service(), each.task(), each.reason()))
                        .toList());
    }

    /** Returns the intent without the services whose names it may not use. */
    AllocationIntent checkedBy(NameVerdicts verdicts) {
        if (!known) {
            return this;
        }
        Set<String> names = entries.stream()
                .flatMap(entry -> ConsulNames.of(entry.service()).stream())
                .collect(Collectors.toSet());
        Map<String, String> refusals = verdicts.want(allocation, names).orElse(null);
        if (refusals == null) {
            return new AllocationIntent(allocation, false, usesConsul, List.of(), List.of());
        }
        if (refusals.isEmpty()) {
            return this;
        }
        var allowed = new ArrayList<WantedService>();
        var problems = new ArrayList<>(unresolved);
        for (WantedService entry : entries) {
            Registration service = entry.service();
            ConsulNames.of(service).stream()
                    .flatMap(name -> Stream.ofNullable(refusals.get(name)))
                    .findFirst()
                    .ifPresentOrElse(
                            reason -> problems.add(new ConsulStatus.Problem(service.name(), service.task(), reason)),
                            () -> allowed.add(entry));
        }
        return new AllocationIntent(allocation, true, usesConsul, allowed, problems);
    }

    /** Returns the same intent for a newer allocation, if nothing that it is computed from has changed. */
    Optional<AllocationIntent> carriedTo(Allocation newer) {
        return newer.registrationIndex() == allocation.registrationIndex()
                        && newer.specHash().equals(allocation.specHash())
                ? Optional.of(new AllocationIntent(newer, known, usesConsul, entries, unresolved))
                : Optional.empty();
    }

    /** Nobody waits to hear of an allocation that has no Consul services, or that its agent has not yet begun. */
    boolean isAwaited() {
        boolean begun = allocation.statusRevision() > 0 || !allocation.isLive();
        return known && ((usesConsul && begun) || allocation.registrations().revision() > 0);
    }

    /** Gives the one reason for every service that is wanted or that was last known to be registered. */
    ConsulStatus blockedBy(String reason) {
        var problems = new ArrayList<>(unresolved);
        entries.forEach(entry -> problems.add(
                new ConsulStatus.Problem(entry.service().name(), entry.service().task(), reason)));
        allocation.registrations().services().stream()
                .filter(id ->
                        entries.stream().noneMatch(entry -> entry.id().value().equals(id)))
                .forEach(id -> problems.add(new ConsulStatus.Problem(id, null, "not removed yet: " + reason)));
        return ConsulStatus.unconfirmed(allocation, problems);
    }

    /** Of a job without Consul services only the groups' names are needed, and the rest may be megabytes. */
    static Job needed(Job job) {
        return job.taskGroups().stream().anyMatch(AllocationIntent::usesConsul)
                ? job
                : job.withMeta(Map.of())
                        .withTaskGroups(job.taskGroups().stream()
                                .map(group -> group.withMeta(Map.of())
                                        .withTasks(List.of())
                                        .withServices(List.of()))
                                .toList());
    }

    private static boolean usesConsul(TaskGroup group) {
        return Stream.concat(
                        group.services().stream(), group.tasks().stream().flatMap(task -> task.services().stream()))
                .anyMatch(service -> service.provider() == Provider.CONSUL);
    }
}

package dev.caravan.api.features.ui;

import dev.caravan.api.features.services.ResolvedServicesCache;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Provider;
import dev.caravan.workload.Registration;
import dev.caravan.workload.Resolution;
import dev.caravan.workload.ServiceId;
import dev.caravan.workload.Workload;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A service board holds the services of both providers in a part of the cluster. An earlier board spares resolving
 * what has not changed.
 */
public final class ServiceBoard {
    public static final ServiceBoard EMPTY = new ServiceBoard(new ResolvedServicesCache<>(Resolved::of));

    /** @param instances how many there are of each standing */
    public record Service(
            String name,
            String namespace,
            Provider provider,
            ServiceInstance.Standing standing,
            Map<String, Long> instances,
            List<String> jobs,
            List<String> tags) {}

    private record Resolved(Resolution resolution, Map<ServiceId, String> reasons) {
        static Resolved of(Workload workload) {
            Resolution resolution = workload.registrations();
            return new Resolved(
                    resolution,
                    resolution.services().stream()
                            .collect(Collectors.toMap(Registration::id, workload::addressReason)));
        }

        Stream<ServiceInstance> instances(Allocation allocation) {
            return Stream.concat(
                    resolution.services().stream()
                            .map(it -> ServiceInstance.of(it, reasons.getOrDefault(it.id(), ""), allocation)),
                    resolution.unresolved().stream().map(it -> ServiceInstance.of(it, allocation)));
        }
    }

    private static final int NAMED = 8;

    private static final Listing.Criteria<Service> SERVICES = new Listing.Criteria<>(
            it -> Stream.of(List.of(it.name, it.namespace), it.jobs, it.tags).flatMap(List::stream),
            it -> it.standing.text(),
            Comparator.comparing(Service::standing).thenComparing(Service::name).thenComparing(Service::namespace));

    private static final Listing.Criteria<ServiceInstance> INSTANCES = new Listing.Criteria<>(
            it -> Stream.of(it.name(), it.allocId().value(), it.allocName(), it.nodeName(), it.address()),
            it -> it.standing().text(),
            Comparator.comparing(ServiceInstance::standing)
                    .thenComparing(ServiceInstance::allocName)
                    .thenComparing(ServiceInstance::id));

    private final ResolvedServicesCache<Resolved> resolved;

    private ServiceBoard(ResolvedServicesCache<Resolved> resolved) {
        this.resolved = resolved;
    }

    /** The specifications that {@link #at} will need. */
    public Stream<SpecHash> specsNeededAt(State state, Selection selection) {
        return resolved.specsNeededAt(state, selection.allocations(state));
    }

    public ServiceBoard at(State state, Selection selection, Map<SpecHash, Job> specs) {
        return new ServiceBoard(resolved.at(state, selection.allocations(state), specs));
    }

    public Listing<Service> services(Listing.Request request) {
        record Key(String name, String namespace, Provider provider) {}
        return SERVICES.list(
                all()
                        .collect(Collectors.groupingBy(it -> new Key(it.name(), it.namespace(), it.provider())))
                        .values()
                        .stream()
                        .map(ServiceBoard::summary),
                request);
    }

    /** @param service empty for all */
    public Listing<ServiceInstance> instances(String service, Listing.Request request) {
        return INSTANCES.list(all().filter(it -> service.isEmpty() || service.equals(it.name())), request);
    }

    private Stream<ServiceInstance> all() {
        return resolved.all().flatMap(it -> it.value().instances(it.allocation()));
    }

    private static Service summary(List<ServiceInstance> same) {
        ServiceInstance worst = Collections.min(same, Comparator.comparing(ServiceInstance::standing));
        return new Service(
                worst.name(),
                worst.namespace(),
                worst.provider(),
                worst.standing(),
                Listing.tally(same.stream().map(it -> it.standing().text())),
                same.stream()
                        .map(ServiceInstance::jobId)
                        .distinct()
                        .sorted()
                        .limit(NAMED)
                        .toList(),
                same.stream()
                        .flatMap(it -> it.tags().stream())
                        .distinct()
                        .sorted()
                        .limit(NAMED)
                        .toList());
    }
}

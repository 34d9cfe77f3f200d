package dev.caravan.consul.sync;

import dev.caravan.consul.diff.HeldService;
import dev.caravan.consul.diff.WantedService;
import dev.caravan.model.id.AllocId;
import dev.caravan.workload.ServiceId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * This class finds services that someone deleted or altered in the catalog without their Consul agent's knowledge. The
 * Consul agent would notice only at its next full sync, a minute or more away.
 *
 * <p>A catalog that merely lags must not count. So a service is a suspect only if its entry there changed for the worse
 * during a watch in which we did not write it, and damaged only if a later listing shows the Consul agent's own copy
 * intact.
 */
final class CatalogDamage {
    private final Set<AllocId> writtenDuringWatch = new HashSet<>();
    private final Set<ServiceId> suspects = new HashSet<>();
    private final Set<ServiceId> beingVerified = new HashSet<>();
    private final Set<ServiceId> damaged = new HashSet<>();
    private Map<ServiceId, Integer> fingerprints = Map.of();

    void watchBegan(Set<AllocId> beingWritten) {
        writtenDuringWatch.clear();
        writtenDuringWatch.addAll(beingWritten);
    }

    void watchReturned(List<HeldService> catalog, Function<ServiceId, Optional<WantedService>> wanted) {
        Map<ServiceId, HeldService> now = catalog.stream().collect(Collectors.toMap(HeldService::id, it -> it));
        fingerprints.forEach((id, before) -> {
            HeldService entry = now.get(id);
            boolean changed = entry == null || entry.hashCode() != before;
            if (changed
                    && id.allocation().filter(writtenDuringWatch::contains).isEmpty()
                    && wanted.apply(id)
                            .filter(it -> entry == null || !it.matchesService(entry))
                            .isPresent()) {
                suspects.add(id);
            }
        });
        fingerprints = catalog.stream().collect(Collectors.toMap(HeldService::id, HeldService::hashCode));
    }

    void writeBegan(AllocId allocation, ServiceId service) {
        writtenDuringWatch.add(allocation);
        suspects.remove(service);
        beingVerified.remove(service);
        damaged.remove(service);
    }

    void listingBegan() {
        beingVerified.addAll(suspects);
        suspects.clear();
    }

    /** Returns the allocations of the services that have proved damaged. */
    List<AllocId> listed(Predicate<ServiceId> intactInAgent) {
        beingVerified.stream().filter(intactInAgent).forEach(damaged::add);
        beingVerified.clear();
        return damaged.stream().flatMap(id -> id.allocation().stream()).toList();
    }

    boolean includes(ServiceId service) {
        return damaged.contains(service);
    }

    /**
     * Forgets everything after a loss of contact. A Consul agent that starts brings the catalog up to date by itself.
     */
    void forget() {
        fingerprints = Map.of();
        suspects.clear();
        beingVerified.clear();
        damaged.clear();
    }
}

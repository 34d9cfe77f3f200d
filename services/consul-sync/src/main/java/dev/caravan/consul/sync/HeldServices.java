package dev.caravan.consul.sync;

import dev.caravan.consul.diff.ConsulWrite;
import dev.caravan.consul.diff.HeldService;
import dev.caravan.model.id.AllocId;
import dev.caravan.workload.ServiceId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The held services are what a Consul agent holds: its last listing, and our own writes since. A listing is taken while
 * writes go on, so it says nothing of an allocation that was written to meanwhile.
 */
final class HeldServices {
    private Map<AllocId, Map<ServiceId, HeldService>> held = new HashMap<>();
    private final Set<AllocId> writtenDuringListing = new HashSet<>();

    Map<ServiceId, HeldService> of(AllocId allocation) {
        return held.getOrDefault(allocation, Map.of());
    }

    Set<AllocId> allocations() {
        return held.keySet();
    }

    void listingBegan(Set<AllocId> beingWritten) {
        writtenDuringListing.clear();
        writtenDuringListing.addAll(beingWritten);
    }

    void writeBegan(AllocId allocation) {
        writtenDuringListing.add(allocation);
    }

    boolean wasWrittenDuringListing() {
        return !writtenDuringListing.isEmpty();
    }

    /** Returns the allocations that the listing shows changed. */
    Set<AllocId> take(List<HeldService> listing) {
        var next = new HashMap<AllocId, Map<ServiceId, HeldService>>();
        for (HeldService service : listing) {
            service.id()
                    .allocation()
                    .ifPresent(allocation -> next.computeIfAbsent(allocation, _ -> new HashMap<>())
                            .put(service.id(), service.after(of(allocation).get(service.id()))));
        }
        for (AllocId allocation : writtenDuringListing) {
            next.compute(allocation, (_, _) -> held.get(allocation));
        }
        Set<AllocId> changed = Stream.concat(held.keySet().stream(), next.keySet().stream())
                .filter(allocation -> !Objects.equals(held.get(allocation), next.get(allocation)))
                .collect(Collectors.toSet());
        held = next;
        return changed;
    }

    void apply(AllocId allocation, ConsulWrite write) {
        Map<ServiceId, HeldService> services = held.computeIfAbsent(allocation, _ -> new HashMap<>());
        services.compute(write.service(), (_, before) -> write.applyTo(before));
        if (services.isEmpty()) {
            held.remove(allocation);
        }
    }
}

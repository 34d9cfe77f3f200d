package dev.caravan.consul.diff;

import dev.caravan.model.job.Weights;
import dev.caravan.model.json.Digest;
import dev.caravan.workload.CheckId;
import dev.caravan.workload.MeshRole;
import dev.caravan.workload.Probe;
import dev.caravan.workload.Registration;
import dev.caravan.workload.ResolvedCheck;
import dev.caravan.workload.ServiceId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A wanted service is a registration with the meta that Consul is to hold for it.
 *
 * @param meta the job's meta, the owner marks, and a digest of what Consul does not give back
 */
public record WantedService(Registration service, Map<String, String> meta) {
    private static final String DEFINITION = "caravan-definition";
    private static final String DEFAULT_NOTES = "Managed by Caravan";
    private static final Weights DEFAULT_WEIGHTS = new Weights(1, 1);

    public static WantedService of(Registration service, OwnerMarks marks) {
        var meta = new HashMap<>(service.meta());
        meta.putAll(marks.asMeta());
        meta.put(DEFINITION, definition(service));
        return new WantedService(service, Map.copyOf(meta));
    }

    public ServiceId id() {
        return service.id();
    }

    /** The notes are never empty, so that a check that someone replaced shows by its lack of them. */
    public static String notes(ResolvedCheck check) {
        return check.notes().isEmpty() ? DEFAULT_NOTES : check.notes();
    }

    /** Returns the tags to write. Those that others were allowed to set stay until the job's own definition changes. */
    List<String> tagsToWrite(@Nullable HeldService held) {
        boolean handedOver = held != null
                && service.enableTagOverride()
                && Objects.equals(meta.get(DEFINITION), held.meta().get(DEFINITION));
        return held != null && handedOver ? held.tags() : service.tags();
    }

    /** The comparison ignores order, what Consul fills in, and checks that others attached. */
    boolean matches(HeldService held) {
        return matchesService(held) && service.checks().stream().allMatch(held::holds);
    }

    /** Compares as {@link #matches} does, but leaves the checks aside. */
    public boolean matchesService(HeldService held) {
        return service.name().equals(held.name())
                && service.kind().equals(held.kind())
                && HeldService.Address.of(service.endpoint()).equals(held.address())
                && meta.equals(held.meta())
                && weights().equals(held.weights())
                && service.enableTagOverride() == held.enableTagOverride()
                && (service.enableTagOverride() || Set.copyOf(service.tags()).equals(Set.copyOf(held.tags())))
                && held.mesh().covers(HeldMesh.of(service.mesh()))
                && matchesTaggedAddresses(held);
    }

    boolean has(CheckId check) {
        return service.checks().stream().anyMatch(each -> each.id().equals(check));
    }

    Weights weights() {
        return Objects.requireNonNullElse(service.weights(), DEFAULT_WEIGHTS);
    }

    Map<String, HeldService.Address> taggedAddresses() {
        var tagged = new HashMap<String, HeldService.Address>();
        service.taggedAddresses().forEach((tag, endpoint) -> tagged.put(tag, HeldService.Address.of(endpoint)));
        return tagged;
    }

    /** Consul repeats the service's address as {@code lan_ipv4} and the like, and may add {@code consul-virtual}. */
    private boolean matchesTaggedAddresses(HeldService held) {
        var wanted = taggedAddresses();
        var found = new HashMap<>(held.taggedAddresses());
        found.entrySet()
                .removeIf(each -> !wanted.containsKey(each.getKey())
                        && (each.getKey().startsWith("consul-")
                                || (each.getKey().matches("[lw]an_ipv[46]")
                                        && each.getValue().equals(held.address()))));
        return found.equals(wanted);
    }

    /** A check's id covers it as written; this covers it as resolved, and a proxy's opaque settings. */
    private static String definition(Registration service) {
        List<Probe> probes = service.checks().stream()
                .sorted(Comparator.comparing(ResolvedCheck::key))
                .map(ResolvedCheck::probe)
                .toList();
        List<String> ownTags =
                service.enableTagOverride() ? service.tags().stream().sorted().toList() : List.of();
        return Digest.ofValue(
                        service.mesh() instanceof MeshRole.Proxy proxy
                                ? List.of(probes, ownTags, proxy)
                                : List.of(probes, ownTags))
                .substring(0, 16);
    }
}

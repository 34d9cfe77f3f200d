package dev.caravan.workload;

import dev.caravan.model.job.Provider;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A resolution holds some services of an allocation. Each is either resolved whole, checks included, or has a reason
 * why not.
 */
public record Resolution(List<Registration> services, List<Unresolved> unresolved) {
    public static final Resolution NONE = new Resolution(List.of(), List.of());

    /**
     * @param service its name, interpolated as far as that went
     * @param task null for a group-level service
     */
    public record Unresolved(
            ServiceId id,
            Provider provider,
            String service,
            @Nullable String task,
            String reason) {
        public String message() {
            return "service \"" + service + "\" cannot be registered: " + reason;
        }
    }

    public Resolution only(Provider provider) {
        return new Resolution(
                services.stream().filter(each -> each.provider() == provider).toList(),
                unresolved.stream().filter(each -> each.provider() == provider).toList());
    }

    public List<ResolvedCheck> checks() {
        return services.stream().flatMap(each -> each.checks().stream()).toList();
    }

    static Resolution join(List<Resolution> parts) {
        return new Resolution(
                parts.stream().flatMap(part -> part.services().stream()).toList(),
                parts.stream().flatMap(part -> part.unresolved().stream()).toList());
    }
}

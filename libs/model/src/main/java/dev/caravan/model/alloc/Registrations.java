package dev.caravan.model.alloc;

import dev.caravan.model.id.CheckKey;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Registrations are what consul-sync found Consul to hold for an allocation, after acting on it.
 *
 * @param revision rises with each report; an older one is dropped
 * @param basis the allocation's {@code registrationIndex} that was acted on
 * @param services the ids now in Consul
 */
public record Registrations(
        long revision, long basis, List<String> services, Map<CheckKey, CheckResult> checks, List<Refusal> refusals) {
    public static final Registrations NONE = noneAt(0);

    /** Of a new allocation, for which Consul can hold nothing. So no commit is spent on confirming that. */
    public static Registrations noneAt(long basis) {
        return new Registrations(0, basis, List.of(), Map.of(), List.of());
    }

    /**
     * A service that could not be registered or removed.
     *
     * @param task null for a group-level service
     */
    public record Refusal(String service, @Nullable String task, String reason, Instant since) {}
}

package dev.caravan.consul.report;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.id.CheckKey;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Consul status says what is true of one allocation in Consul, before it has a revision and times. */
public record ConsulStatus(
        long basis, List<String> services, Map<CheckKey, CheckState> checks, List<Problem> problems) {
    public record CheckState(String name, CheckStatus status, String output) {}

    public record Problem(String service, @Nullable String task, String reason) {}

    /** Nothing is registered, as the allocation wishes. */
    public static ConsulStatus deregistered(Allocation allocation) {
        return new ConsulStatus(allocation.registrationIndex(), List.of(), Map.of(), List.of());
    }

    /** Consul cannot be asked, so nothing new is confirmed, and no check has a result: no answer is not a pass. */
    public static ConsulStatus unconfirmed(Allocation allocation, List<Problem> problems) {
        Registrations committed = allocation.registrations();
        return new ConsulStatus(committed.basis(), committed.services(), Map.of(), problems);
    }
}

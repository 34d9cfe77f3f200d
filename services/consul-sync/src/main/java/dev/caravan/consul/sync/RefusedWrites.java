package dev.caravan.consul.sync;

import dev.caravan.consul.diff.ConsulWrite;
import dev.caravan.model.id.AllocId;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** These are the writes that a Consul agent refused. Each is retried after 1 s, 2 s and so on, up to 30 s. */
final class RefusedWrites {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private record Refusal(String reason, Duration pause, Instant retryAt) {}

    private final Map<AllocId, Map<ConsulWrite, Refusal>> refused = new HashMap<>();

    void add(AllocId allocation, ConsulWrite write, String reason, Instant now) {
        refused.computeIfAbsent(allocation, _ -> new HashMap<>()).compute(write, (_, earlier) -> {
            Duration pause = earlier == null
                    ? FIRST_PAUSE
                    : Collections.min(List.of(earlier.pause().multipliedBy(2), LONGEST_PAUSE));
            return new Refusal(reason, pause, now.plus(pause));
        });
    }

    /** Forgets the allocation's refusals of writes that are no longer needed. */
    void retain(AllocId allocation, List<ConsulWrite> needed) {
        refused.computeIfPresent(allocation, (_, writes) -> {
            writes.keySet().retainAll(needed);
            return writes.isEmpty() ? null : writes;
        });
    }

    Optional<String> reason(AllocId allocation, ConsulWrite write) {
        return find(allocation, write).map(Refusal::reason);
    }

    boolean allows(AllocId allocation, ConsulWrite write, Instant now) {
        return find(allocation, write)
                .map(refusal -> !now.isBefore(refusal.retryAt()))
                .orElse(true);
    }

    Set<AllocId> allocations() {
        return refused.keySet();
    }

    private Optional<Refusal> find(AllocId allocation, ConsulWrite write) {
        return Optional.ofNullable(refused.getOrDefault(allocation, Map.of()).get(write));
    }
}

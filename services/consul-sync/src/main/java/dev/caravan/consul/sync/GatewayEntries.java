package dev.caravan.consul.sync;

import dev.caravan.consul.diff.ConfigEntry;
import dev.caravan.consul.diff.WantedService;
import dev.caravan.consul.report.ConsulStatus;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** This class says when to check the configuration entries of one Consul agent's gateways, one at a time. */
public final class GatewayEntries {
    private static final Duration RECHECK_INTERVAL = Duration.ofSeconds(5);

    private record LastCheck(Instant at, Optional<String> problem) {}

    private final Consumer<AllocId> onChange;
    private final Map<AllocId, List<ConfigEntry>> wanted = new HashMap<>();
    private final Map<ConfigEntry, LastCheck> lastChecks = new HashMap<>();
    private boolean checking;

    GatewayEntries(Consumer<AllocId> onChange) {
        this.onChange = onChange;
    }

    void want(Allocation allocation, List<WantedService> entries) {
        List<ConfigEntry> needed = entries.stream()
                .flatMap(entry -> ConfigEntry.of(allocation, entry).stream())
                .toList();
        if (needed.isEmpty()) {
            forget(allocation.id());
        } else {
            wanted.put(allocation.id(), needed);
        }
    }

    void forget(AllocId allocation) {
        if (wanted.remove(allocation) != null) {
            lastChecks.keySet().retainAll(all().collect(Collectors.toSet()));
        }
    }

    /** The caller is to answer with {@link #reconciled}. */
    public Optional<ConfigEntry> nextDue(Instant now) {
        if (checking) {
            return Optional.empty();
        }
        Optional<ConfigEntry> due = all().filter(entry -> {
                    LastCheck last = lastChecks.get(entry);
                    return last == null || now.isAfter(last.at().plus(RECHECK_INTERVAL));
                })
                .max(Comparator.comparing(ConfigEntry::author, ConfigEntry.Author.BY_AGE));
        checking = due.isPresent();
        return due;
    }

    public void reconciled(ConfigEntry entry, Optional<String> problem, Instant now) {
        checking = false;
        lastChecks.put(entry, new LastCheck(now, problem));
        wanted.forEach((allocation, entries) -> {
            if (entries.contains(entry)) {
                onChange.accept(allocation);
            }
        });
    }

    List<ConsulStatus.Problem> problemsOf(AllocId allocation) {
        return wanted.getOrDefault(allocation, List.of()).stream()
                .flatMap(entry -> Optional.ofNullable(lastChecks.get(entry))
                        .flatMap(LastCheck::problem)
                        .map(reason -> new ConsulStatus.Problem(entry.name(), null, reason))
                        .stream())
                .toList();
    }

    private Stream<ConfigEntry> all() {
        return wanted.values().stream().flatMap(List::stream);
    }
}

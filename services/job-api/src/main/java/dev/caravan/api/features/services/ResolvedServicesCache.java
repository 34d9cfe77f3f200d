package dev.caravan.api.features.services;

import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.node.Node;
import dev.caravan.workload.Workload;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * This cache holds what follows from each serving allocation's registrations, and redoes only what may have changed.
 */
public final class ResolvedServicesCache<T> {
    public record Entry<T>(Allocation allocation, Node node, T value) {}

    private final Function<Workload, T> resolve;
    private final Map<AllocId, Entry<T>> entries;

    public ResolvedServicesCache(Function<Workload, T> resolve) {
        this(resolve, Map.of());
    }

    private ResolvedServicesCache(Function<Workload, T> resolve, Map<AllocId, Entry<T>> entries) {
        this.resolve = resolve;
        this.entries = entries;
    }

    /** The specifications that {@link #at} will need. */
    public Stream<SpecHash> specsNeededAt(State state, Stream<Allocation> allocations) {
        return serving(state, allocations)
                .filter(it -> known(it, nodeOf(state, it)).isEmpty())
                .map(Allocation::specHash);
    }

    public ResolvedServicesCache<T> at(State state, Stream<Allocation> allocations, Map<SpecHash, Job> specs) {
        return new ResolvedServicesCache<>(
                resolve,
                serving(state, allocations)
                        .collect(Collectors.toMap(Allocation::id, it -> entry(it, nodeOf(state, it), specs))));
    }

    public Stream<Entry<T>> all() {
        return entries.values().stream();
    }

    private Entry<T> entry(Allocation allocation, Node node, Map<SpecHash, Job> specs) {
        T value = known(allocation, node)
                .orElseGet(() -> resolve.apply(
                        new Workload(Objects.requireNonNull(specs.get(allocation.specHash())), allocation, node)));
        return new Entry<>(allocation, node, value);
    }

    private Optional<T> known(Allocation allocation, Node node) {
        return Optional.ofNullable(entries.get(allocation.id()))
                .filter(it -> it.allocation.registrationIndex() == allocation.registrationIndex()
                        && it.node.modifyIndex() == node.modifyIndex())
                .map(Entry::value);
    }

    private static Stream<Allocation> serving(State state, Stream<Allocation> allocations) {
        return allocations.filter(
                it -> Workload.isServing(it) && state.node(it.nodeId()).isPresent());
    }

    private static Node nodeOf(State state, Allocation allocation) {
        return state.node(allocation.nodeId()).orElseThrow();
    }
}

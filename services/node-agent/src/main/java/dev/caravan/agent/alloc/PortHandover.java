package dev.caravan.agent.alloc;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.net.IpAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A port handover makes a new allocation wait until the old holder of its ports has exited. It also waits for the
 * allocation that it replaces, which may hold a fixed address or a volume.
 */
final class PortHandover {
    /** @param released completes when it is worth asking again */
    record Wait(String message, CompletableFuture<?> released) {}

    private record HostPort(IpAddress address, int port) {}

    private record Claim(AllocState state, Set<HostPort> ports, CompletableFuture<Boolean> released) {}

    private final Map<AllocId, Claim> claims = new HashMap<>();
    private final Map<HostPort, Claim> holders = new HashMap<>();

    /**
     * Takes all of the allocation's ports, or none.
     *
     * @param shared labels of the ports that have {@code ignore_collision}
     */
    Optional<Wait> tryClaim(AllocState state, Set<String> shared) {
        Allocation allocation = state.assigned();
        Optional<Claim> previous = claimOf(allocation.previousAllocation())
                .filter(claim -> claim.state().isStopWanted());
        List<HostPort> wanted = keys(allocation, shared);
        synchronized (this) {
            for (HostPort key : wanted) {
                Claim holder = holders.get(key);
                if (holder != null && !holder.state().id().equals(state.id())) {
                    String message = "Waiting for port " + key.port() + ", which allocation "
                            + holder.state().id() + " holds until it has exited";
                    return Optional.of(new Wait(message, holder.released()));
                }
            }
            if (previous.isPresent() && !previous.get().released().isDone()) {
                return Optional.of(new Wait(
                        "Waiting for allocation " + previous.get().state().id() + ", which this one replaces, to exit",
                        previous.get().released()));
            }
            claim(state, wanted);
            return Optional.empty();
        }
    }

    /** Claims the ports of an allocation that an earlier agent started. */
    void resume(AllocState state) {
        claim(state, keys(state.assigned(), Set.of()));
    }

    void release(AllocId id) {
        Claim claim;
        synchronized (this) {
            claim = claims.remove(id);
            if (claim == null) {
                return;
            }
            claim.ports().forEach(key -> holders.remove(key, claim));
        }
        claim.released().complete(true);
    }

    private synchronized void claim(AllocState state, List<HostPort> ports) {
        var claim = new Claim(state, Set.copyOf(ports), new CompletableFuture<>());
        claims.put(state.id(), claim);
        ports.forEach(key -> holders.put(key, claim));
    }

    private synchronized Optional<Claim> claimOf(@Nullable AllocId id) {
        return id == null ? Optional.empty() : Optional.ofNullable(claims.get(id));
    }

    private static List<HostPort> keys(Allocation allocation, Set<String> shared) {
        return allocation
                .allocatedResources()
                .allPorts()
                .filter(port -> !shared.contains(port.label()))
                .map(port -> new HostPort(port.hostIp(), port.value()))
                .toList();
    }
}

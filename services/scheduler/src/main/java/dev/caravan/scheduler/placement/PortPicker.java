package dev.caravan.scheduler.placement;

import dev.caravan.model.alloc.AllocatedNetwork;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.job.Port;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.net.PortRanges;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeResources;
import dev.caravan.model.outline.NetworkOutline;
import dev.caravan.scheduler.constraints.NodeProperties;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A port picker chooses the ports of one allocation on one node. Ports are counted per address. */
final class PortPicker {
    private static final String DEFAULT_NETWORK = "default";

    private final FreeCapacity room;
    private final Node node;
    private final RandomGenerator random;
    private final Map<IpAddress, Set<Integer>> taken = new HashMap<>();
    private final List<AllocatedNetwork> networks = new ArrayList<>();

    PortPicker(FreeCapacity room, RandomGenerator random) {
        this.room = room;
        this.node = room.host().node();
        this.random = random;
    }

    /** Returns why the ports cannot all be had, or null once {@link #networks} holds them. */
    @Nullable
    Rejection pick(List<NetworkOutline> wanted) {
        var fixed = new ArrayList<List<AllocatedPort>>();
        // Every static port comes first, so that no dynamic one takes a number that a later block asks for.
        for (NetworkOutline network : wanted) {
            fixed.add(new ArrayList<>());
            Rejection rejection = pickAll(network.reservedPorts(), fixed.getLast());
            if (rejection != null) {
                return rejection;
            }
        }
        for (NetworkOutline network : wanted) {
            var dynamic = new ArrayList<AllocatedPort>();
            Rejection rejection = pickAll(network.dynamicPorts(), dynamic);
            if (rejection != null) {
                return rejection;
            }
            List<AllocatedPort> reserved = fixed.get(networks.size());
            List<AllocatedPort> some = reserved.isEmpty() ? dynamic : reserved;
            IpAddress address =
                    some.isEmpty() ? node.address() : some.getFirst().hostIp();
            networks.add(new AllocatedNetwork(network.mode(), address, reserved, dynamic));
        }
        return null;
    }

    List<AllocatedNetwork> networks() {
        return networks;
    }

    private @Nullable Rejection pickAll(List<Port> ports, List<AllocatedPort> picked) {
        for (Port port : ports) {
            Rejection rejection = pickOne(port, picked);
            if (rejection != null) {
                return rejection;
            }
        }
        return null;
    }

    /** Tries each address of the port's host network in turn. */
    private @Nullable Rejection pickOne(Port port, List<AllocatedPort> picked) {
        String written = port.hostNetwork().isEmpty() ? DEFAULT_NETWORK : port.hostNetwork();
        String name = NodeProperties.resolve(written, node);
        Rejection first = null;
        for (NodeResources.HostAddress candidate : room.host().addresses()) {
            if (!candidate.alias().equals(name)) {
                continue;
            }
            IpAddress address = candidate.address();
            int number = port.value() > 0 ? port.value() : freeDynamicPort(address);
            Rejection rejection = port.value() > 0 ? staticRejection(address, port) : number > 0 ? null : exhausted();
            if (rejection == null) {
                taken.computeIfAbsent(address, _ -> new HashSet<>()).add(number);
                picked.add(new AllocatedPort(
                        port.label(), number, port.to() < 0 ? number : port.to(), address, candidate.alias()));
                return null;
            }
            first = first == null ? rejection : first;
        }
        return first != null ? first : new Rejection.HostNetworkMissing(name == null ? written : name, port.label());
    }

    private @Nullable Rejection staticRejection(IpAddress address, Port port) {
        if (port.ignoreCollision()) {
            return null;
        }
        PortRanges.Range reserved = reservation(address, port.value());
        return reserved != null ? new Rejection.PortReserved(port.value(), reserved) : holder(address, port.value());
    }

    /**
     * Walks the whole range from a random start, so that the last free port is found too. Returns 0 if there is none.
     */
    private int freeDynamicPort(IpAddress address) {
        int first = Math.max(1, node.nodeResources().minDynamicPort());
        int last = node.nodeResources().maxDynamicPort();
        if (last < first) {
            return 0;
        }
        int start = random.nextInt(first, last + 1);
        int found = firstFree(address, start, last);
        return found > 0 ? found : firstFree(address, first, start - 1);
    }

    private int firstFree(IpAddress address, int first, int last) {
        int port = first;
        while (port <= last) {
            PortRanges.Range reserved = reservation(address, port);
            if (reserved == null && holder(address, port) == null) {
                return port;
            }
            port = (reserved == null ? port : reserved.last()) + 1;
        }
        return 0;
    }

    private Rejection exhausted() {
        return new Rejection.NoDynamicPort(
                node.nodeResources().minDynamicPort(), node.nodeResources().maxDynamicPort());
    }

    private @Nullable Rejection holder(IpAddress address, int port) {
        return taken.getOrDefault(address, Set.of()).contains(port)
                ? new Rejection.PortWantedTwice(port)
                : room.holder(address, port);
    }

    /** An address may be in several host networks, and what any of them reserves is reserved. */
    private PortRanges.@Nullable Range reservation(IpAddress address, int port) {
        PortRanges.Range range = within(node.reservedResources().networks().reservedHostPorts(), port);
        for (NodeResources.HostAddress each : room.host().addresses()) {
            if (range == null && each.address().equals(address)) {
                range = within(each.reservedPorts(), port);
            }
        }
        return range;
    }

    private static PortRanges.@Nullable Range within(PortRanges ranges, int port) {
        return ranges.ranges().isEmpty() ? null : ranges.containing(port).orElse(null);
    }
}

package dev.caravan.model.alloc;

import dev.caravan.model.net.IpAddress;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A driver network is the network that a driver gave a task, as inspected after its start.
 *
 * @param name the driver's name for the network
 * @param advertiseIpv6 the task's {@code advertise_ipv6_address}
 * @param portMap the task's {@code port_map}: port labels to ports inside the container
 * @param publishedPorts the ports of the node that lead to the task. A macvlan has none, whatever the job asked for
 */
public record DriverNetwork(
        Kind kind,
        String name,
        @Nullable IpAddress ipv4,
        @Nullable IpAddress ipv6,
        boolean advertiseIpv6,
        Map<String, Integer> portMap,
        List<Integer> publishedPorts) {

    public enum Kind {
        /** The host's own network. */
        HOST,
        /** The group's namespace: see {@link NetworkStatus}. */
        GROUP,
        /** The engine's default bridge, reached through published ports. */
        DEFAULT_BRIDGE,
        /** A network that an operator made, such as a macvlan, whose addresses are meant to be reached. */
        USER_DEFINED,
        /** No network that can be addressed. */
        NONE
    }
}

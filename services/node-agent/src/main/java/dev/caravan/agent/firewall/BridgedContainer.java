package dev.caravan.agent.firewall;

import dev.caravan.agent.driver.RunId;
import dev.caravan.model.net.IpAddress;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * A bridged container is one on a bridge of Docker's, whose traffic depends on Docker's firewall rules.
 *
 * @param network Docker's name for the network
 * @param bridge the name of its interface
 * @param internal whether the network is closed to all but its own containers and the node
 * @param neighbours whether the network's containers may call each other
 */
public record BridgedContainer(
        long pid, String network, String bridge, boolean internal, boolean neighbours, List<Side> sides) {
    /** This interface is what the firewall needs of the driver. */
    public interface Finder {
        /** Returns nothing unless the run is under way on such a bridge. */
        Optional<BridgedContainer> bridged(RunId run) throws IOException;
    }

    /**
     * A side is the container's address of one family.
     *
     * @param masquerade the target that gives its outgoing packets the node's address; empty if they keep their own
     */
    public record Side(IpAddress address, String masquerade, List<Published> ports) {}

    /** @param outside 0 on a routed network, where the port is reached only at the container's own address */
    public record Published(IpAddress host, int outside, String protocol, int inside) {}
}

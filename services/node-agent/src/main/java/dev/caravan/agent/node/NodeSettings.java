package dev.caravan.agent.node;

import dev.caravan.model.net.IpRange;
import dev.caravan.model.net.PortRanges;
import dev.caravan.model.node.HostVolume;
import dev.caravan.model.node.ReservedResources;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The node settings are what the operator says of a node. The agent detects whatever is absent.
 *
 * @param consulRequired whether the node has a Consul agent even while that does not answer
 */
public record NodeSettings(
        Optional<String> name,
        String datacenter,
        String nodeClass,
        String pool,
        Map<String, String> meta,
        Optional<String> networkInterface,
        Map<String, HostNetwork> hostNetworks,
        Map<String, HostVolume> hostVolumes,
        OptionalLong cpuTotalMhz,
        OptionalLong memoryTotalMb,
        ReservedResources reserved,
        int minDynamicPort,
        int maxDynamicPort,
        boolean consulRequired) {

    /** A host network is the addresses on an interface, or in a range, or both. */
    public record HostNetwork(Optional<String> device, Optional<IpRange> cidr, PortRanges reservedPorts) {}

    public NodeSettings {
        if (minDynamicPort < 1 || minDynamicPort > maxDynamicPort || maxDynamicPort > 65_535) {
            throw new IllegalArgumentException(
                    "caravan.node.min-dynamic-port and max-dynamic-port must rise within 1-65535");
        }
        hostNetworks.forEach((alias, network) -> {
            if (network.device().isEmpty() && network.cidr().isEmpty()) {
                throw new IllegalArgumentException(
                        "caravan.node.host-networks." + alias + " needs an interface or a cidr");
            }
        });
    }
}

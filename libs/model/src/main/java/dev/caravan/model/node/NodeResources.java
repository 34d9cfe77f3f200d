package dev.caravan.model.node;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.net.PortRanges;
import java.util.List;
import java.util.stream.Stream;

/**
 * Node resources are all that a node has, before what it reserves.
 *
 * @param nodeNetworks one of mode {@code host} for each device, and one without addresses for each further mode that
 *     groups can use here: {@code bridge}, {@code cni/NAME}
 */
public record NodeResources(
        @JsonProperty("Cpu") Cpu cpu,
        Memory memory,
        Disk disk,
        List<NodeNetwork> nodeNetworks,
        int minDynamicPort,
        int maxDynamicPort) {

    public record Cpu(
            @JsonProperty("CpuShares") long shares,
            @JsonProperty("TotalCpuCores") int cores) {}

    public record Memory(long memoryMb) {}

    public record Disk(long diskMb) {}

    public record NodeNetwork(String mode, String device, List<HostAddress> addresses) {}

    /** @param alias the name of its host network: {@code default}, or one that a port's {@code host_network} can name */
    public record HostAddress(String alias, IpAddress address, PortRanges reservedPorts) {}

    public Stream<HostAddress> addresses() {
        return nodeNetworks.stream().flatMap(network -> network.addresses().stream());
    }
}

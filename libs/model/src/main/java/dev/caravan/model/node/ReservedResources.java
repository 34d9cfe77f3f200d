package dev.caravan.model.node;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.model.net.PortRanges;

/** Reserved resources are what a node keeps from the scheduler. */
public record ReservedResources(
        @JsonProperty("Cpu") Cpu cpu, NodeResources.Memory memory, NodeResources.Disk disk, Networks networks) {

    public record Cpu(@JsonProperty("CpuShares") long shares) {}

    public record Networks(PortRanges reservedHostPorts) {}

    public static ReservedResources of(long cpuMhz, long memoryMb, long diskMb, PortRanges ports) {
        return new ReservedResources(
                new Cpu(cpuMhz),
                new NodeResources.Memory(memoryMb),
                new NodeResources.Disk(diskMb),
                new Networks(ports));
    }
}

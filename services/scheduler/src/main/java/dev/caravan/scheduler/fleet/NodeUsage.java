package dev.caravan.scheduler.fleet;

import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.net.IpAddress;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A node usage is what some allocations take of one node. */
public final class NodeUsage {
    private record Socket(IpAddress address, int port) {}

    private final BitSet cores = new BitSet(0);
    // A list, since ports with ignore_collision may have several holders.
    private final Map<Socket, List<AllocId>> ports = new HashMap<>();
    private long cpu;
    private long memoryMb;
    private long diskMb;

    /** CPU, memory and disk are held until the allocation ends, and ports until it is gone from Consul too. */
    public void add(Allocation allocation) {
        change(allocation, 1);
    }

    public void remove(Allocation allocation) {
        change(allocation, -1);
    }

    private void change(Allocation allocation, int sign) {
        AllocatedResources resources = allocation.allocatedResources();
        if (!allocation.clientStatus().isTerminal()) {
            diskMb += sign * resources.shared().diskMb();
            cpu += sign * resources.peakCpu();
            memoryMb += sign * resources.peakMemoryMb();
            for (var task : resources.tasks().values()) {
                task.cpu().reservedCores().forEach(core -> cores.set(core, sign > 0));
            }
        }
        if (!allocation.isSettled()) {
            resources.shared().ports().forEach(port -> change(port, allocation.id(), sign));
            for (var task : resources.tasks().values()) {
                task.networks()
                        .forEach(network -> network.ports().forEach(port -> change(port, allocation.id(), sign)));
            }
        }
    }

    private void change(AllocatedPort port, AllocId holder, int sign) {
        var socket = new Socket(port.hostIp(), port.value());
        List<AllocId> holders = ports.computeIfAbsent(socket, _ -> new ArrayList<>(1));
        if (sign > 0) {
            holders.add(holder);
        } else if (holders.remove(holder) && holders.isEmpty()) {
            ports.remove(socket);
        }
    }

    public long cpu() {
        return cpu;
    }

    public long memoryMb() {
        return memoryMb;
    }

    public long diskMb() {
        return diskMb;
    }

    public boolean holdsCore(int core) {
        return cores.get(core);
    }

    public List<AllocId> holders(IpAddress address, int port) {
        return ports.isEmpty() ? List.of() : ports.getOrDefault(new Socket(address, port), List.of());
    }
}

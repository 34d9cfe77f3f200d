package dev.caravan.scheduler.placement;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.net.IpAddress;
import dev.caravan.scheduler.fleet.FleetHost;
import dev.caravan.scheduler.fleet.NodeUsage;
import org.jspecify.annotations.Nullable;

/**
 * The free capacity is what is free on a node.
 *
 * @param planned what the plan being made has placed there
 * @param leaving what to treat as gone; only for asking "would it fit then?", never for placing
 */
record FreeCapacity(FleetHost host, NodeUsage planned, NodeUsage leaving) {
    long cpu() {
        return host.freeCpu() - planned.cpu() + leaving.cpu();
    }

    long memoryMb() {
        return host.freeMemoryMb() - planned.memoryMb() + leaving.memoryMb();
    }

    long diskMb() {
        return host.freeDiskMb() - planned.diskMb() + leaving.diskMb();
    }

    boolean isCoreFree(int core) {
        return !planned.holdsCore(core) && (!host.usage().holdsCore(core) || leaving.holdsCore(core));
    }

    /** Returns why a port cannot be had for being held, or null. */
    @Nullable
    Rejection holder(IpAddress address, int port) {
        for (AllocId id : host.usage().holders(address, port)) {
            Allocation forgotten = host.forgotten(id);
            if (forgotten != null) {
                return new Rejection.PortHeldByForgotten(port, forgotten);
            }
            Allocation holder = host.allocation(id);
            if (holder != null && !leaving.holders(address, port).contains(id)) {
                return new Rejection.PortHeld(port, holder);
            }
        }
        return planned.holders(address, port).isEmpty() ? null : new Rejection.PortWantedTwice(port);
    }

    /** Fullness goes from 0 for an empty node to 1 for a full one. */
    double fullness() {
        double freeCpu = (double) cpu() / Math.max(1, host.cpuCapacity());
        double freeMemory = (double) memoryMb() / Math.max(1, host.memoryCapacityMb());
        return Math.clamp(1 - (freeCpu + freeMemory) / 2, 0, 1);
    }
}

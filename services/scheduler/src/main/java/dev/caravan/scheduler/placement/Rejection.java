package dev.caravan.scheduler.placement;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.net.PortRanges;
import dev.caravan.model.node.NodeStatus;
import java.util.List;

/** A rejection is the reason why one node does not take an allocation. {@link RejectionTexts} puts it into words. */
public sealed interface Rejection extends Fit {
    /** The kind says which of Nomad's metrics counts a rejection. */
    enum Kind {
        /** The node was never in question. */
        OUT_OF_SCOPE,
        FILTERED,
        EXHAUSTED
    }

    default Kind kind() {
        return switch (this) {
            case OutOfScope _ -> Kind.OUT_OF_SCOPE;
            case Filtered _ -> Kind.FILTERED;
            case Exhausted _ -> Kind.EXHAUSTED;
        };
    }

    sealed interface OutOfScope extends Rejection {}

    sealed interface Filtered extends Rejection {}

    sealed interface Exhausted extends Rejection {}

    record OtherPool(String wanted) implements OutOfScope {}

    record OtherDatacenter(List<String> wanted) implements OutOfScope {}

    record NotReady(NodeStatus status) implements OutOfScope {}

    record Ineligible() implements OutOfScope {}

    record Draining() implements OutOfScope {}

    record ConstraintUnmet(String constraint) implements Filtered {}

    /** {@code why} is what the node says of the driver, if anything. */
    record DriverMissing(String driver, String why) implements Filtered {}

    record NetworkModeMissing(String mode) implements Filtered {}

    record HostNetworkMissing(String name, String portLabel) implements Filtered {}

    record ShortOfDisk(String lack) implements Filtered {}

    record ConsulMissing() implements Filtered {}

    record VaultMissing() implements Filtered {}

    record MeshUnmet(String why) implements Filtered {}

    record VolumeMissing(String source) implements Filtered {}

    record VolumeReadOnly(String source) implements Filtered {}

    record CsiVolume(String source) implements Filtered {}

    record DeviceMissing(String name) implements Filtered {}

    record SharesHost() implements Filtered {}

    record SharesProperty(String property, String value, int limit) implements Filtered {}

    record PropertyMissing(String property) implements Filtered {}

    enum Resource {
        CPU("cpu", "MHz of CPU"),
        CORES("cores", "whole cores"),
        MEMORY("memory", "MB of memory"),
        DISK("disk", "MB of disk");

        final String key;
        final String unit;

        Resource(String key, String unit) {
            this.key = key;
            this.unit = unit;
        }
    }

    record Shortage(Resource resource, long wanted, long free, String nodeName) implements Exhausted {}

    record Claimed(JobKey job) implements Exhausted {}

    record PortReserved(int port, PortRanges.Range range) implements Exhausted {}

    record PortHeld(int port, Allocation holder) implements Exhausted {}

    record PortHeldByForgotten(int port, Allocation holder) implements Exhausted {}

    /** The holder is the same allocation, or one placed earlier in the same plan. */
    record PortWantedTwice(int port) implements Exhausted {}

    record NoDynamicPort(int first, int last) implements Exhausted {}
}

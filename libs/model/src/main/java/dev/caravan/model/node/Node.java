package dev.caravan.model.node;

import dev.caravan.model.format.Since;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.net.PortRanges;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node is a machine, as its agent describes it and the cluster regards it.
 *
 * @param address the first address of its {@code default} host network
 * @param hostVolumes by name
 * @param drainStrategy set while it is being drained
 * @param consul its Consul agent, if it has one
 * @param revoked nothing that it says is believed any more, and it stays down
 * @param session rises with each new agent process; messages of an earlier one are dropped
 * @param schedulingIndex the version that plans rely on; it moves with every change but a new session
 */
@RecordBuilder
public record Node(
        NodeId id,
        String name,
        String datacenter,
        String nodeClass,
        String nodePool,
        IpAddress address,
        Map<String, String> attributes,
        Map<String, String> meta,
        Map<String, DriverInfo> drivers,
        Map<String, HostVolume> hostVolumes,
        NodeResources nodeResources,
        ReservedResources reservedResources,
        @Nullable ConsulAgent consul,
        NodeStatus status,
        String statusDescription,
        long statusUpdatedAt,
        Eligibility schedulingEligibility,
        @Nullable Drain drainStrategy,
        @Nullable LastDrain lastDrain,
        List<NodeEvent> events,
        @Since(2) boolean revoked,
        long session,
        long schedulingIndex,
        long createIndex,
        long modifyIndex)
        implements NodeBuilder.With {

    /** A node has this attribute while it is short of disk, and takes no new work. Its value says what it lacks. */
    public static final String DISK_SHORTAGE = "unique.storage.shortage";

    /** A builder that holds what is not the agent's to say, and empty values for what is optional. */
    public static NodeBuilder described(NodeId id) {
        return NodeBuilder.builder()
                .id(id)
                .nodeClass("")
                .nodePool("default")
                .attributes(Map.of())
                .meta(Map.of())
                .drivers(Map.of())
                .hostVolumes(Map.of())
                .reservedResources(ReservedResources.of(0, 0, 0, PortRanges.NONE))
                .status(NodeStatus.READY)
                .statusDescription("")
                .schedulingEligibility(Eligibility.ELIGIBLE)
                .events(List.of());
    }

    public boolean holds(IpAddress wanted) {
        return address.equals(wanted)
                || nodeResources.addresses().anyMatch(each -> each.address().equals(wanted));
    }
}

package dev.caravan.api.features.nodes;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.node.DriverInfo;
import dev.caravan.model.node.Eligibility;
import dev.caravan.model.node.HostVolume;
import dev.caravan.model.node.LastDrain;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeResources;
import dev.caravan.model.node.NodeStatus;
import dev.caravan.model.node.ReservedResources;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** These views show nodes as Nomad's API does. */
public final class NodeViews {
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Stub(
            NodeId id,
            String name,
            IpAddress address,
            String datacenter,
            String nodeClass,
            String nodePool,
            String version,
            boolean drain,
            @Nullable LastDrain lastDrain,
            Eligibility schedulingEligibility,
            NodeStatus status,
            String statusDescription,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean revoked,
            Map<String, DriverInfo> drivers,
            Map<String, HostVolume> hostVolumes,
            @Nullable Map<String, String> attributes,
            @Nullable NodeResources nodeResources,
            @Nullable ReservedResources reservedResources,
            long createIndex,
            long modifyIndex) {}

    private NodeViews() {}

    private static String statusDescription(Node node) {
        String lack = node.attributes().get(Node.DISK_SHORTAGE);
        return lack != null && node.status() == NodeStatus.READY ? "short of disk: " + lack : node.statusDescription();
    }

    public static Stub stub(Node node, boolean os, boolean resources) {
        return new Stub(
                node.id(),
                node.name(),
                node.address(),
                node.datacenter(),
                node.nodeClass(),
                node.nodePool(),
                node.attributes().getOrDefault("nomad.version", ""),
                node.drainStrategy() != null,
                node.lastDrain(),
                node.schedulingEligibility(),
                node.status(),
                statusDescription(node),
                node.revoked(),
                node.drivers(),
                node.hostVolumes(),
                os ? Map.of("os.name", node.attributes().getOrDefault("os.name", "")) : null,
                resources ? node.nodeResources() : null,
                resources ? node.reservedResources() : null,
                node.createIndex(),
                node.modifyIndex());
    }

    /** With no {@code HTTPAddr}, clients ask job-api for logs and files, and so need only its address. */
    public static ObjectNode full(Node node) {
        return Json.tree(node).put("HTTPAddr", "").put("Drain", node.drainStrategy() != null);
    }
}

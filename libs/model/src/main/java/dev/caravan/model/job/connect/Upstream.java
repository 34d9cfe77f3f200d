package dev.caravan.model.job.connect;

import dev.caravan.model.job.declare.OneOf;
import dev.caravan.model.job.declare.Range;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An upstream is a mesh service that a proxy makes reachable. */
public record Upstream(
        String destinationName,
        String destinationNamespace,
        String destinationPeer,
        String destinationPartition,
        @OneOf({"service", "prepared_query"}) String destinationType,
        @Range(max = 65_535) int localBindPort,
        String datacenter,
        String localBindAddress,
        String localBindSocketPath,
        String localBindSocketMode,
        @Nullable MeshGateway meshGateway,
        Map<String, Object> config) {
    /** Where the group's tasks reach it, unless it is on a socket. */
    public String bindAddress() {
        return localBindAddress.isEmpty() ? "127.0.0.1" : localBindAddress;
    }
}

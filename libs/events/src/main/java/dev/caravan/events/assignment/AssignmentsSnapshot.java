package dev.caravan.events.assignment;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.format.Format;
import dev.caravan.model.node.Node;
import java.util.List;

/**
 * This snapshot holds the assignments of some nodes at one index.
 *
 * @param cluster never changes; it marks what the cluster owns in Consul and Docker
 */
@Format("assignments-snapshot")
public record AssignmentsSnapshot(String cluster, String timeline, List<OfNode> nodes) {
    /**
     * @param revision the index of the last commit in the node's chain
     * @param allocations all that are not settled
     */
    public record OfNode(Node node, long revision, List<Allocation> allocations) {}
}

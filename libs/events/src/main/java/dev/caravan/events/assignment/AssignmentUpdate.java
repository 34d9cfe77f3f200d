package dev.caravan.events.assignment;

import dev.caravan.events.chain.ChainLink;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.format.Format;
import dev.caravan.model.format.Since;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.node.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An assignment update is a message of {@code assignments}: what one commit changed for one node. Each node has its own
 * chain.
 *
 * @param node present if the node itself changed, as it did in its chain's first commit
 * @param allocations those that changed; a settled one appears for the last time
 * @param receipt for a position at or after this commit, or empty
 */
@Format("assignment-update")
public record AssignmentUpdate(
        ChainLink link,
        NodeId nodeId,
        @Nullable Node node,
        List<Allocation> allocations,
        @Since(2) String receipt) {}

package dev.caravan.model.node;

import dev.caravan.model.format.Since;
import dev.caravan.model.id.NodeId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Node access is the private side of a node. It is never published or served.
 *
 * @param joinTokens the hashes of the valid join tokens that it has shown
 */
public record NodeAccess(
        NodeId node,
        String secretHash,
        String process,
        @Nullable AgentEndpoint agent,
        @Since(2) List<String> joinTokens) {}

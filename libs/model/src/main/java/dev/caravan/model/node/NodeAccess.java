package dev.caravan.model.node;

import dev.caravan.model.id.NodeId;
import org.jspecify.annotations.Nullable;

/** Node access is the private side of a node. It is never published or served. */
public record NodeAccess(
        NodeId node,
        String secretHash,
        String process,
        @Nullable AgentEndpoint agent) {}

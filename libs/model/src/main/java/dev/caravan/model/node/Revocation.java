package dev.caravan.model.node;

import dev.caravan.model.id.NodeId;
import java.time.Instant;
import java.util.List;

/**
 * A revocation shuts a node's id out for good. It is never collected, so it outlasts the node's other records.
 *
 * @param joinTokens the hashes of the join tokens that the node held, which admit no further node
 */
public record Revocation(NodeId node, String name, Instant time, List<String> joinTokens) {}

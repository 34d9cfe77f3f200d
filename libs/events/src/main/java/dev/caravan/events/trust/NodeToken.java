package dev.caravan.events.trust;

import dev.caravan.model.id.NodeId;
import java.util.Optional;

/**
 * A node token is what a node is given when it joins. It opens that node's views and seals that node's records, and no
 * other's. Its key follows from the cluster's token, so whoever holds that can check any node without keeping anything.
 */
public record NodeToken(NodeId node, String key) {
    private static final String PREFIX = "node:";

    public static NodeToken issue(String clusterToken, NodeId node) {
        return new NodeToken(node, Hmac.of(clusterToken, PREFIX + node.value()));
    }

    /** Empty if the text is some other kind of token. */
    public static Optional<NodeToken> parse(String text) {
        String[] parts = text.split(":", 3);
        return text.startsWith(PREFIX) && parts.length == 3
                ? Optional.of(new NodeToken(new NodeId(parts[1]), parts[2]))
                : Optional.empty();
    }

    public boolean isIssuedBy(String clusterToken) {
        return Hmac.same(issue(clusterToken, node).key, key);
    }

    public String text() {
        return PREFIX + node.value() + ":" + key;
    }

    @Override
    public String toString() {
        return "NodeToken[" + node + "]";
    }
}

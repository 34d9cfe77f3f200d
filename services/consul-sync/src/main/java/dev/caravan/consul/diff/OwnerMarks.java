package dev.caravan.consul.diff;

import dev.caravan.model.id.NodeId;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Owner marks say who registered a service, and are kept in its meta.
 *
 * @param agent the URL of the Consul agent that it was registered through
 * @param credential a short digest of the ACL token, or empty. A Consul agent goes on using the token that a service
 *     came with to update the catalog, so a new token must cause a new write
 */
public record OwnerMarks(String cluster, String timeline, NodeId node, String agent, String credential) {
    private static final String CLUSTER = "caravan-cluster";
    private static final String TIMELINE = "caravan-timeline";
    private static final String NODE = "caravan-node";
    private static final String AGENT = "caravan-agent";
    private static final String CREDENTIAL = "caravan-credential";

    public static Optional<OwnerMarks> in(Map<String, String> meta) {
        String cluster = meta.get(CLUSTER);
        String timeline = meta.get(TIMELINE);
        String node = meta.get(NODE);
        String agent = meta.get(AGENT);
        return cluster == null || timeline == null || node == null || agent == null
                ? Optional.empty()
                : Optional.of(
                        new OwnerMarks(cluster, timeline, new NodeId(node), agent, meta.getOrDefault(CREDENTIAL, "")));
    }

    /**
     * After a restore of the database, tasks run that it does not know. Only on the entry's own timeline does the
     * absence of its allocation prove that it has ended.
     */
    public boolean isOf(String otherCluster, String otherTimeline) {
        return cluster.equals(otherCluster) && timeline.equals(otherTimeline);
    }

    Map<String, String> asMeta() {
        var meta = new HashMap<>(Map.of(CLUSTER, cluster, TIMELINE, timeline, NODE, node.value(), AGENT, agent));
        if (!credential.isEmpty()) {
            meta.put(CREDENTIAL, credential);
        }
        return meta;
    }
}

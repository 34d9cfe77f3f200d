package dev.caravan.api.features.nodes;

import dev.caravan.api.plumbing.limits.FairQuota;
import dev.caravan.model.id.NodeId;
import java.util.HashMap;
import java.util.Map;

/** This class shares the connections to each agent among callers, since a followed log holds one for hours. */
public final class AgentConnections {
    /** With the quarter that a fair quota adds, an agent gets at most {@link #MOST}. */
    private static final int LIMIT = 800;

    public static final int MOST = LIMIT * 5 / 4;

    private final Map<NodeId, FairQuota> byNode = new HashMap<>();

    public synchronized boolean take(NodeId node, String caller) {
        return byNode.computeIfAbsent(node, _ -> new FairQuota(LIMIT)).take(caller, 1);
    }

    public synchronized void release(NodeId node, String caller) {
        byNode.computeIfPresent(node, (_, quota) -> {
            quota.release(caller, 1);
            return quota.isUnused() ? null : quota;
        });
    }
}

package dev.caravan.events.assignment;

import dev.caravan.model.format.Format;
import dev.caravan.model.id.NodeId;
import java.util.Map;

/**
 * Revisions say how far each node's chain of assignments has come. Equal revisions mean equal views, at a small part of
 * the cost.
 */
@Format("revisions")
public record Revisions(String timeline, Map<NodeId, Long> nodes) {
    public long latest() {
        return nodes.values().stream().mapToLong(Long::longValue).max().orElse(0);
    }

    /** Whether these have come as far as the others, for every node of the others. */
    public boolean reach(Revisions others) {
        return timeline.equals(others.timeline)
                && others.nodes.entrySet().stream()
                        .allMatch(it -> nodes.getOrDefault(it.getKey(), 0L) >= it.getValue());
    }

    /** Whether records alone can lead from these to the later ones: none tells that a node was removed. */
    public boolean canBecome(Revisions later) {
        return timeline.equals(later.timeline) && later.nodes.keySet().containsAll(nodes.keySet());
    }
}

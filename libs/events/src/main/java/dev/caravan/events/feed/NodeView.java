package dev.caravan.events.feed;

import dev.caravan.events.assignment.AssignmentUpdate;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.node.Node;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A node view holds a node and all of its allocations that are not settled. One that is absent has ended, unless it was
 * started on another timeline.
 */
public record NodeView(String cluster, String timeline, Node node, Map<AllocId, Allocation> allocations) {
    NodeView after(List<AssignmentUpdate> parts) {
        var latest = node;
        var all = new HashMap<>(allocations);
        for (AssignmentUpdate part : parts) {
            latest = Objects.requireNonNullElse(part.node(), latest);
            part.allocations().forEach(each -> all.put(each.id(), each));
        }
        all.values().removeIf(Allocation::isSettled);
        return new NodeView(cluster, timeline, latest, Collections.unmodifiableMap(all));
    }
}

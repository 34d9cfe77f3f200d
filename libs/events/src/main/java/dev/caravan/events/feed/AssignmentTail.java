package dev.caravan.events.feed;

import dev.caravan.events.assignment.AssignmentUpdate;
import dev.caravan.events.assignment.AssignmentsSnapshot;
import dev.caravan.events.assignment.Revisions;
import dev.caravan.events.chain.Chain;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.node.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * An assignment tail is the pure half of following assignments: a snapshot, and the records after it. Not thread-safe.
 */
final class AssignmentTail {
    private final AssignmentsSnapshot snapshot;
    private final AssignmentListener listener;
    private final Map<NodeId, NodeView> views = new HashMap<>();
    private final Map<NodeId, Chain<AssignmentUpdate>> chains = new HashMap<>();

    AssignmentTail(AssignmentsSnapshot snapshot, AssignmentListener listener) {
        this.snapshot = new AssignmentsSnapshot(snapshot.cluster(), snapshot.timeline(), List.of());
        this.listener = listener;
        for (var each : snapshot.nodes()) {
            var allocations =
                    each.allocations().stream().collect(Collectors.toUnmodifiableMap(Allocation::id, it -> it));
            views.put(each.node().id(), view(each.node(), allocations));
            chains.put(each.node().id(), new Chain<>(snapshot.timeline(), each.revision()));
        }
        listener.replaced(List.copyOf(views.values()));
    }

    /** Returns false if something was lost, so that a new snapshot is needed. */
    boolean offer(AssignmentUpdate update) {
        var chain = chains.computeIfAbsent(update.nodeId(), _ -> new Chain<>(snapshot.timeline(), 0));
        return switch (chain.offer(update.link(), update)) {
            case Chain.Nothing<AssignmentUpdate> _ -> true;
            case Chain.Gap<AssignmentUpdate> _ -> false;
            case Chain.Next<AssignmentUpdate>(var parts) -> apply(parts);
        };
    }

    Revisions revisions() {
        return new Revisions(
                snapshot.timeline(),
                chains.entrySet().stream()
                        .filter(it -> views.containsKey(it.getKey()))
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, it -> it.getValue().index())));
    }

    private boolean apply(List<AssignmentUpdate> parts) {
        AssignmentUpdate first = parts.getFirst();
        NodeView before = views.get(first.nodeId());
        if (before == null) {
            if (first.node() == null) {
                return false;
            }
            before = view(first.node(), Map.of());
        }
        NodeView after = before.after(parts);
        views.put(first.nodeId(), after);
        listener.changed(
                after,
                parts.stream().flatMap(part -> part.allocations().stream()).toList());
        return true;
    }

    private NodeView view(Node node, Map<AllocId, Allocation> allocations) {
        return new NodeView(snapshot.cluster(), snapshot.timeline(), node, allocations);
    }
}

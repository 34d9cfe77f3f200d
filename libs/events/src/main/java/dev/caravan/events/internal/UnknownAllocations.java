package dev.caravan.events.internal;

import dev.caravan.model.id.AllocId;
import dev.caravan.model.node.Node;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Unknown allocations are what runs on a node although the database, restored from a backup, does not know it. It
 * travels in the node's attributes.
 *
 * @param timeline the one that the node compared its allocations with; empty if it has never had an unknown one
 * @param running less those that are stopping
 */
public record UnknownAllocations(String timeline, List<AllocId> running) {
    public static final UnknownAllocations NONE = new UnknownAllocations("", List.of());

    private static final String TIMELINE = "unique.caravan.unknown_on_timeline";
    private static final String RUNNING = "unique.caravan.unknown_allocations";

    /** Whether the node itself has said that an allocation, which this timeline does not know, no longer serves there. */
    public static boolean rulesOut(Node node, String timeline, AllocId allocation) {
        return timeline.equals(node.attributes().get(TIMELINE))
                && !node.attributes().getOrDefault(RUNNING, "").contains(allocation.value());
    }

    public Map<String, String> asAttributes() {
        return Map.of(
                TIMELINE,
                timeline,
                RUNNING,
                running.stream().map(AllocId::value).collect(Collectors.joining(",")));
    }
}

package dev.caravan.ledger.garbage;

import dev.caravan.ledger.allocations.ForgottenRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Node;
import java.util.List;
import java.util.stream.Stream;

/** These rules take garbage out of the live state. What is removed as {@link Cause#COLLECTED} is kept as history. */
public final class GarbageRules {
    private GarbageRules() {}

    /** Returns how many records went. */
    public static int collectJob(Draft draft, Garbage garbage, JobKey job) {
        List<Garbage.Item<?>> items = garbage.of(draft.state(), job);
        items.forEach(item -> collect(draft, item));
        // A node's revision is the latest index among its records. It must not fall back when some of them go.
        items.stream()
                .flatMap(item -> item.value() instanceof Allocation it ? Stream.of(it.nodeId()) : Stream.empty())
                .distinct()
                .flatMap(id -> draft.state().node(id).stream())
                .forEach(node -> draft.put(Kind.NODE, node.withModifyIndex(draft.index()), Cause.COLLECTED));
        return items.size();
    }

    public static int collectNode(Draft draft, Garbage garbage, NodeId id) {
        Node node = draft.state()
                .node(id)
                .filter(it -> garbage.includes(draft.state(), it))
                .orElse(null);
        if (node == null) {
            return 0;
        }
        draft.remove(Kind.NODE, node, Cause.COLLECTED);
        forget(draft, Kind.NODE_ACCESS, id);
        forget(draft, Kind.NODE_META, id);
        ForgottenRules.dropNode(draft, id);
        return 1;
    }

    private static <V> void collect(Draft draft, Garbage.Item<V> item) {
        draft.remove(item.kind(), item.value(), Cause.COLLECTED);
    }

    private static <V> void forget(Draft draft, Kind<V> kind, NodeId node) {
        draft.state().table(kind).get(node.value()).ifPresent(it -> draft.remove(kind, it, Cause.INTERNAL));
    }
}

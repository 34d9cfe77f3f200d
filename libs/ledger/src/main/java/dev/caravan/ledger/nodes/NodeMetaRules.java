package dev.caravan.ledger.nodes;

import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeMeta;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** These rules keep the changes that operators make to a node's meta, as with {@code node meta apply}. */
public final class NodeMetaRules {
    private static final int MAX_BYTES = 16 * 1024;

    private NodeMetaRules() {}

    public static NodeMeta apply(Draft draft, NodeId id, Map<String, String> set, Set<String> unset) {
        Node node = NodeRules.existing(draft, id);
        set.keySet().stream()
                .filter(key -> !key.matches("[\\w.-]+"))
                .findFirst()
                .ifPresent(key -> {
                    throw Refusal.invalid("Meta: the key \"" + key
                            + "\" may hold only letters, digits, dots, dashes and underscores");
                });
        NodeMeta before = draft.state().metaOf(node);
        var nowSet = new TreeMap<>(before.set());
        nowSet.putAll(set);
        nowSet.keySet().removeAll(unset);
        Set<String> nowUnset = Stream.concat(before.unset().stream(), unset.stream())
                .filter(key -> before.declared().containsKey(key) && !nowSet.containsKey(key))
                .collect(Collectors.toCollection(TreeSet::new));
        if (Json.bytes(nowSet).length > MAX_BYTES) {
            throw Refusal.invalid("Meta: what is applied to one node is limited to " + MAX_BYTES + " bytes");
        }
        var after = new NodeMeta(id, before.declared(), nowSet, nowUnset);
        draft.put(Kind.NODE_META, after, Cause.INTERNAL);
        if (!after.effective().equals(node.meta())) {
            NodeRules.write(draft, node.withMeta(after.effective()), Cause.NODE_REGISTRATION);
        }
        return after;
    }

    /** Lays the operators' changes over what an agent declares. */
    public static Node overlaid(Draft draft, Node described) {
        NodeMeta known = draft.state().metaOf(described);
        var meta = new NodeMeta(described.id(), described.meta(), known.set(), known.unset());
        if (!meta.equals(known)) {
            draft.put(Kind.NODE_META, meta, Cause.INTERNAL);
        }
        return described.withMeta(meta.effective());
    }
}

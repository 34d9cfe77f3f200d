package dev.caravan.model.node;

import dev.caravan.model.id.NodeId;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A node's meta is what its agent declares, with what operators have changed since. The cluster keeps the changes, so
 * they outlive the agent and can be made while it is away.
 */
public record NodeMeta(NodeId node, Map<String, String> declared, Map<String, String> set, Set<String> unset) {
    public Map<String, String> effective() {
        var meta = new TreeMap<>(declared);
        meta.keySet().removeAll(unset);
        meta.putAll(set);
        return meta;
    }
}

package dev.caravan.model.node;

import java.util.Map;

/** A node pool is a named set of nodes. A node's agent says which one it is in. */
public record NodePool(String name, String description, Map<String, String> meta, long createIndex, long modifyIndex) {
    public static final String DEFAULT = "default";
    /** Stands for every node, and has none of its own. */
    public static final String ALL = "all";

    public static boolean includes(String pool, Node node) {
        return pool.equals(ALL) || pool.equals(node.nodePool());
    }
}

package dev.caravan.model.node;

import dev.caravan.model.text.Texts;
import java.util.Map;

/** A node pool is a named set of nodes. A node stays in the one that it joined, until an operator moves it. */
public record NodePool(String name, String description, Map<String, String> meta, long createIndex, long modifyIndex) {
    public static final String DEFAULT = "default";
    /** Stands for every node, and has none of its own. */
    public static final String ALL = "all";

    private static final int LONGEST_NAME = 128;

    /** Says, after the word "node", why the node is not in the pool that its agent asks for. */
    public static String staysIn(Node node, String asked) {
        return "stays in the pool \"%s\", although its caravan.node.pool is \"%s\". `caravan node %s --pool %s` moves it"
                .formatted(
                        node.nodePool(),
                        Texts.shortened(asked, LONGEST_NAME),
                        node.id(),
                        Texts.shortened(asked, LONGEST_NAME));
    }

    public static boolean includes(String pool, Node node) {
        return pool.equals(ALL) || pool.equals(node.nodePool());
    }
}

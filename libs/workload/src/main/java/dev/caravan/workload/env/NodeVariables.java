package dev.caravan.workload.env;

import dev.caravan.model.node.Node;
import org.jspecify.annotations.Nullable;

/**
 * Node variables are the {@code node.*}, {@code attr.*} and {@code meta.*} names. They can be interpolated, but are not
 * exported.
 */
record NodeVariables(Node node, String region) {
    @Nullable
    String get(String name) {
        if (name.startsWith("attr.")) {
            return node.attributes().get(name.substring("attr.".length()));
        }
        if (name.startsWith("meta.")) {
            return node.meta().get(name.substring("meta.".length()));
        }
        return switch (name) {
            case "node.unique.id" -> node.id().value();
            case "node.unique.name" -> node.name();
            case "node.datacenter" -> node.datacenter();
            case "node.class" -> node.nodeClass();
            case "node.pool" -> node.nodePool();
            case "node.region" -> region;
            default -> null;
        };
    }
}

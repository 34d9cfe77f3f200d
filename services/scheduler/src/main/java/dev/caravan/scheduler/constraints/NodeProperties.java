package dev.caravan.scheduler.constraints;

import dev.caravan.model.node.Node;
import org.jspecify.annotations.Nullable;

/** This class reads the {@code ${...}} references that a job may make to a node. */
public final class NodeProperties {
    private NodeProperties() {}

    /** Text that is no reference stands for itself. Returns null for a property that the node lacks. */
    public static @Nullable String resolve(String text, Node node) {
        if (!text.startsWith("${") || !text.endsWith("}")) {
            return text;
        }
        String name = text.substring(2, text.length() - 1);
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
            default -> null;
        };
    }
}

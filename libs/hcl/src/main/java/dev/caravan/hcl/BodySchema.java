package dev.caravan.hcl;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A body schema lists the names that a body may hold. Build it once and share it.
 *
 * <p>Declare as a block whatever may be written as one. {@code name = { ... }}, a list of such objects, and an
 * expression that yields either are then read as blocks too. A name declared both ways is an attribute when it is
 * assigned, and a block otherwise.
 *
 * @param blocks for each type of block, what its labels are called
 */
public record BodySchema(Set<String> attributes, Map<String, List<String>> blocks) {
    public BodySchema {
        attributes = Set.copyOf(attributes);
        blocks = Map.copyOf(blocks);
    }

    public static Builder builder() {
        return new Builder();
    }

    public static final class Builder {
        private final Set<String> attributes = new HashSet<>();
        private final Map<String, List<String>> blocks = new HashMap<>();

        private Builder() {}

        public Builder attribute(String... names) {
            attributes.addAll(List.of(names));
            return this;
        }

        /** A label whose name ends in "?" may be left out in the native syntax, and is never looked for in JSON. */
        public Builder block(String type, String... labels) {
            blocks.put(type, List.of(labels));
            return this;
        }

        public BodySchema build() {
            return new BodySchema(attributes, blocks);
        }
    }
}

package dev.caravan.hcl;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A body's content is the attributes and blocks that it holds, in the order written. Whether a block may repeat, or
 * must be there, is for the caller to say.
 */
public record BodyContent(Map<String, Attribute> attributes, List<Block> blocks) {
    public Optional<Attribute> attribute(String name) {
        return Optional.ofNullable(attributes.get(name));
    }

    public List<Block> blocks(String type) {
        var found = new ArrayList<Block>();
        for (Block block : blocks) {
            if (block.type().equals(type)) {
                found.add(block);
            }
        }
        return found;
    }
}

package dev.caravan.model.id;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** This id names a node. */
public record NodeId(@JsonValue String value) implements TextId, Comparable<NodeId> {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static @Nullable NodeId fromJson(String value) {
        return value.isEmpty() ? null : new NodeId(value);
    }

    public static NodeId random(RandomGenerator random) {
        return new NodeId(Ids.uuid(random));
    }

    @Override
    public int compareTo(NodeId other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}

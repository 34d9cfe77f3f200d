package dev.caravan.model.id;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import org.jspecify.annotations.Nullable;

/** A specification hash is the digest of an immutable job specification. */
public record SpecHash(@JsonValue String value) implements TextId, Comparable<SpecHash> {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static @Nullable SpecHash fromJson(String value) {
        return value.isEmpty() ? null : new SpecHash(value);
    }

    @Override
    public int compareTo(SpecHash other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}

package dev.caravan.model.id;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** This id names an allocation. */
public record AllocId(@JsonValue String value) implements TextId, Comparable<AllocId> {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static @Nullable AllocId fromJson(String value) {
        return value.isEmpty() ? null : new AllocId(value);
    }

    public static AllocId random(RandomGenerator random) {
        return new AllocId(Ids.uuid(random));
    }

    @Override
    public int compareTo(AllocId other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}

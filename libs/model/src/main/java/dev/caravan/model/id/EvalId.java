package dev.caravan.model.id;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** This id names an evaluation. */
public record EvalId(@JsonValue String value) implements TextId, Comparable<EvalId> {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static @Nullable EvalId fromJson(String value) {
        return value.isEmpty() ? null : new EvalId(value);
    }

    public static EvalId random(RandomGenerator random) {
        return new EvalId(Ids.uuid(random));
    }

    @Override
    public int compareTo(EvalId other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}

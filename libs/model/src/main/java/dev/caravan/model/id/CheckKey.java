package dev.caravan.model.id;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import org.jspecify.annotations.Nullable;

/**
 * A check key names a check within its group, by its service and its definition as written: interpolation never changes
 * it.
 */
public record CheckKey(@JsonValue String value) implements TextId, Comparable<CheckKey> {
    /** The agent reports this check only while it cannot keep the firewall rules that an allocation needs. */
    public static final CheckKey FIREWALL = new CheckKey("firewall");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static @Nullable CheckKey fromJson(String value) {
        return value.isEmpty() ? null : new CheckKey(value);
    }

    @Override
    public int compareTo(CheckKey other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}

package dev.caravan.model.id;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** This id names a deployment. */
public record DeploymentId(@JsonValue String value) implements TextId, Comparable<DeploymentId> {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static @Nullable DeploymentId fromJson(String value) {
        return value.isEmpty() ? null : new DeploymentId(value);
    }

    public static DeploymentId random(RandomGenerator random) {
        return new DeploymentId(Ids.uuid(random));
    }

    @Override
    public int compareTo(DeploymentId other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}

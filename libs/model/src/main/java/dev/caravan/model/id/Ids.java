package dev.caravan.model.id;

import java.util.UUID;
import java.util.random.RandomGenerator;

/** This class makes identifiers from a generator that the caller owns, so that a seed can replay them. */
public final class Ids {
    private Ids() {}

    public static String uuid(RandomGenerator random) {
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }
}

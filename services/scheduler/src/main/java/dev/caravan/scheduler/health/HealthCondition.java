package dev.caravan.scheduler.health;

import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A health condition is one thing that an allocation's health depends on.
 *
 * @param goodSince null unless it is good now
 * @param explanation what to say if it is at fault; it is put into words only then
 */
record HealthCondition(Stage stage, @Nullable Instant goodSince, Supplier<String> explanation) {
    /** Each stage waits for those before it, so only the first that is at fault is to blame. */
    enum Stage {
        PRESTART,
        MAIN,
        POSTSTART,
        REGISTRATION,
        CHECKS
    }
}

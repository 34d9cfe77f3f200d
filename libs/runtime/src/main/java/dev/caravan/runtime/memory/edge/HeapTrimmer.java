package dev.caravan.runtime.memory.edge;

import dev.caravan.runtime.memory.OldGeneration;
import io.quarkus.runtime.StartupEvent;
import io.vertx.core.Vertx;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;

/** The heap trimmer checks every few seconds whether the old generation is worth collecting. */
@Singleton
class HeapTrimmer {
    private static final Duration INTERVAL = Duration.ofSeconds(5);

    void start(@Observes StartupEvent started, Vertx vertx) {
        OldGeneration.ofSerialCollector()
                .ifPresent(old -> vertx.setPeriodic(INTERVAL.toMillis(), _ -> old.collectIfGrown()));
    }
}

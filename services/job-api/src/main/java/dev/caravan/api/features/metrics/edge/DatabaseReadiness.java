package dev.caravan.api.features.metrics.edge;

import dev.caravan.api.store.edge.Store;
import dev.caravan.api.store.edge.WriteProbe;
import io.smallrye.health.api.AsyncHealthCheck;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** A replica is ready while it can commit. It needs no Kafka for that: the outbox waits. */
@Readiness
@Singleton
class DatabaseReadiness implements AsyncHealthCheck {
    private final Store store;

    private final WriteProbe probe;

    DatabaseReadiness(Store store, WriteProbe probe) {
        this.probe = probe;
        this.store = store;
    }

    @Override
    public Uni<HealthCheckResponse> call() {
        return store.confirmedState()
                .chain(probe::check)
                .onItemOrFailure()
                .transform((_, failure) -> failure == null
                        ? HealthCheckResponse.up("PostgreSQL")
                        : HealthCheckResponse.named("PostgreSQL")
                                .withData("cause", String.valueOf(failure.getMessage()))
                                .down()
                                .build());
    }
}

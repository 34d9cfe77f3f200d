package dev.caravan.api.features.metrics.edge;

import dev.caravan.api.store.edge.Store;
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

    DatabaseReadiness(Store store) {
        this.store = store;
    }

    @Override
    public Uni<HealthCheckResponse> call() {
        return store.sync()
                .onFailure()
                .recoverWithItem(false)
                .map(reachable -> HealthCheckResponse.named("PostgreSQL")
                        .status(reachable)
                        .build());
    }
}

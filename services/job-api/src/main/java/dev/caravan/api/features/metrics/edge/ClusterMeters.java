package dev.caravan.api.features.metrics.edge;

import dev.caravan.api.features.metrics.ClusterCounts;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.deployment.DeploymentPhase;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.node.NodeStatus;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This class registers the cluster's gauges. They are counted when read, so they cost nothing while nobody asks. */
@Singleton
class ClusterMeters {
    private final Store store;
    private @Nullable ClusterCounts latest;

    ClusterMeters(Store store) {
        this.store = store;
    }

    void measure(@Observes StartupEvent started, MeterRegistry meters) {
        gauge(
                meters,
                "index",
                "The last commit that this replica has",
                () -> store.state().index());
        gauge(meters, "jobs", "Jobs in the live state", () -> census().jobs());
        gauge(
                meters,
                "consul.unconfirmed",
                "Allocations whose entries in Consul are not yet confirmed",
                () -> census().unconfirmed());
        gauge(meters, "consul.refused", "Services that Consul would not register or remove", () -> census().refused());
        byStatus(meters, "nodes", NodeStatus.values(), ClusterCounts::nodes);
        byStatus(meters, "allocations", ClientStatus.values(), ClusterCounts::allocations);
        byStatus(meters, "evaluations", EvalStatus.values(), ClusterCounts::evaluations);
        byStatus(meters, "deployments", DeploymentPhase.values(), ClusterCounts::deployments);
    }

    private synchronized ClusterCounts census() {
        State state = store.state();
        if (latest == null || latest.index() != state.index()) {
            latest = ClusterCounts.of(state);
        }
        return latest;
    }

    private static void gauge(MeterRegistry meters, String name, String description, Supplier<Number> value) {
        Gauge.builder("caravan." + name, value).description(description).register(meters);
    }

    private <S extends Enum<S>> void byStatus(
            MeterRegistry meters, String name, S[] statuses, Function<ClusterCounts, Map<S, Long>> counts) {
        for (S status : statuses) {
            Gauge.builder("caravan." + name, () -> counts.apply(census()).getOrDefault(status, 0L))
                    .tag("status", status.name().toLowerCase(Locale.ROOT))
                    .register(meters);
        }
    }
}

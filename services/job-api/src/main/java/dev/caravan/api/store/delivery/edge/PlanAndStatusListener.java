package dev.caravan.api.store.delivery.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.delivery.IncomingMessages;
import dev.caravan.api.store.edge.Leadership;
import dev.caravan.api.store.edge.Store;
import dev.caravan.events.Topics;
import dev.caravan.events.trust.Seals;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/**
 * This listener commits the plans and status reports that arrive from Kafka, while this replica leads. Nothing here is
 * retried: whatever is dropped or fails, its sender sends again.
 */
@ApplicationScoped
class PlanAndStatusListener {
    private final Store store;
    private final Leadership leadership;
    private final IncomingMessages incoming;

    PlanAndStatusListener(Store store, Leadership leadership, JobApiConfig settings) {
        this.store = store;
        this.leadership = leadership;
        this.incoming = new IncomingMessages(Seals.of(settings.token().orElse("")));
    }

    @Incoming(Topics.PLANS)
    Uni<Void> plans(List<byte[]> messages) {
        return commit(messages, all -> incoming.plans(all, store.state()));
    }

    @Incoming(Topics.ALLOCATION_STATUS)
    Uni<Void> statusReports(List<byte[]> messages) {
        return commit(messages, incoming::statusReports);
    }

    /** Waiting for the commit keeps a backlog in Kafka and not in memory. */
    private Uni<Void> commit(List<byte[]> messages, Function<List<byte[]>, Optional<Write<?>>> read) {
        Optional<Write<?>> write = leadership.isLeading()
                ? read.apply(messages.stream().filter(Objects::nonNull).toList())
                : Optional.empty();
        return write.map(it -> store.commit(it).replaceWithVoid().onFailure().recoverWithNull())
                .orElseGet(Uni.createFrom()::voidItem);
    }
}

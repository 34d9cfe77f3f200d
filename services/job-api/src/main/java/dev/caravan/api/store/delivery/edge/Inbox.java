package dev.caravan.api.store.delivery.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.delivery.DuePlans;
import dev.caravan.api.store.edge.Leadership;
import dev.caravan.api.store.edge.Store;
import dev.caravan.events.Topics;
import dev.caravan.events.plan.Plan;
import dev.caravan.events.status.StatusReport;
import dev.caravan.events.trust.Seals;
import dev.caravan.ledger.allocations.StatusRules;
import dev.caravan.ledger.plans.PlanRules;
import dev.caravan.ledger.state.Draft;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.logging.Logger;

/**
 * Commits the plans and statuses that arrive, while this replica leads. Nothing here is retried: whatever is dropped or
 * fails, its sender sends again.
 */
@ApplicationScoped
class Inbox {
    private static final Logger LOG = Logger.getLogger(Inbox.class);

    private final Store store;
    private final Leadership leadership;
    private final Seals seals;

    Inbox(Store store, Leadership leadership, JobApiConfig settings) {
        seals = Seals.of(settings.token().orElse(""));
        this.store = store;
        this.leadership = leadership;
    }

    @Incoming(Topics.PLANS)
    Uni<Void> plans(List<byte[]> records) {
        return commit(
                records,
                all -> DuePlans.among(all, store.state().lease(), it -> read(Topics.PLANS, it, Plan.class)),
                PlanRules::accept);
    }

    @Incoming(Topics.ALLOCATION_STATUS)
    Uni<Void> statuses(List<byte[]> records) {
        return commit(
                records,
                all -> all.stream()
                        .flatMap(it -> read(Topics.ALLOCATION_STATUS, it, StatusReport.class).stream())
                        .toList(),
                StatusRules::accept);
    }

    /** Waiting for the commit keeps a backlog in Kafka and not in memory. */
    private <M> Uni<Void> commit(
            List<byte[]> records, Function<List<byte[]>, List<M>> read, BiConsumer<Draft, M> rule) {
        List<M> messages = leadership.isLeading()
                ? read.apply(records.stream().filter(Objects::nonNull).toList())
                : List.of();
        if (messages.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        return store.commit(Write.of(draft -> {
                    messages.forEach(message -> apply(draft, message, rule));
                    return messages.size();
                }))
                .replaceWithVoid()
                .onFailure()
                .recoverWithNull();
    }

    private static <M> void apply(Draft draft, M message, BiConsumer<Draft, M> rule) {
        try {
            draft.attempt(_ -> {
                rule.accept(draft, message);
                return message;
            });
        } catch (RuntimeException e) {
            LOG.warnf(e, "Dropped a malformed %s", message.getClass().getSimpleName());
        }
    }

    private <M> Optional<M> read(String topic, byte[] record, Class<M> type) {
        try {
            return Optional.of(seals.read(topic, record, type));
        } catch (UncheckedIOException e) {
            LOG.warnf("Dropped a record that is not a %s: %s", type.getSimpleName(), e.getMessage());
            return Optional.empty();
        }
    }
}

package dev.caravan.api.store.delivery;

import dev.caravan.api.store.Write;
import dev.caravan.events.Topics;
import dev.caravan.events.plan.Plan;
import dev.caravan.events.plan.PlanNumber;
import dev.caravan.events.status.StatusReport;
import dev.caravan.events.trust.Seals;
import dev.caravan.ledger.allocations.StatusRules;
import dev.caravan.ledger.plans.PlanRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** This class turns the plans and status reports that arrive together into one write. A bad message fails alone. */
public final class IncomingMessages {
    private static final System.Logger LOG = System.getLogger(IncomingMessages.class.getName());

    private final Seals seals;

    public IncomingMessages(Seals seals) {
        this.seals = seals;
    }

    public Optional<Write<?>> plans(List<byte[]> messages, State state) {
        return write(DuePlans.among(messages, state.lease(), this::plan), PlanRules::accept);
    }

    public Optional<Write<?>> statusReports(List<byte[]> messages) {
        return write(
                messages.stream()
                        .flatMap(it -> read(Topics.ALLOCATION_STATUS, it, StatusReport.class).stream())
                        .toList(),
                StatusRules::accept);
    }

    private static <M> Optional<Write<?>> write(List<M> messages, BiConsumer<Draft, M> rule) {
        return messages.isEmpty()
                ? Optional.empty()
                : Optional.of(Write.of(draft -> {
                    messages.forEach(message -> apply(draft, message, rule));
                    return messages.size();
                }));
    }

    private static <M> void apply(Draft draft, M message, BiConsumer<Draft, M> rule) {
        try {
            draft.attempt(_ -> {
                rule.accept(draft, message);
                return message;
            });
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, "Dropped a malformed " + message.getClass().getSimpleName(), e);
        }
    }

    /** Every later plan waits for this one's outcome, so one that is the scheduler's own gets an outcome even unread. */
    private Optional<Plan> plan(byte[] message) {
        return read(Topics.PLANS, message, Plan.class)
                .or(() -> PlanNumber.at(message)
                        .filter(_ -> seals.isSealed(Topics.PLANS, null, message))
                        .map(number -> Plan.inPlaceOf(number, "job-api could not read the plan; its log says why")));
    }

    private <M> Optional<M> read(String topic, byte[] message, Class<M> type) {
        try {
            return Optional.of(seals.read(topic, message, type));
        } catch (UncheckedIOException e) {
            LOG.log(Level.WARNING, "Dropped a record that is not a " + type.getSimpleName() + ": " + e.getMessage());
            return Optional.empty();
        }
    }
}

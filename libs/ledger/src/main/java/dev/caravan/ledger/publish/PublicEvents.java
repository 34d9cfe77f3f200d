package dev.caravan.ledger.publish;

import dev.caravan.events.cluster.Event;
import dev.caravan.events.cluster.EventFrame;
import dev.caravan.events.cluster.Payload;
import dev.caravan.events.plan.PlanOutcome;
import dev.caravan.ledger.state.Change;
import dev.caravan.ledger.state.Commit;
import dev.caravan.model.kind.Publication;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** This class derives what the public, and the scheduler with it, learns of a commit. */
public final class PublicEvents {
    private PublicEvents() {}

    public static List<Event> of(Commit commit) {
        var events = new ArrayList<Event>();
        for (Change<?> change : commit.changes()) {
            event(change, commit.index()).ifPresent(events::add);
        }
        for (PlanOutcome outcome : commit.outcomes()) {
            String type = outcome.refusal() == null ? "PlanCommitted" : "PlanRefused";
            String key = outcome.epoch() + "." + outcome.sequence();
            events.add(new Event(Payload.PLAN, type, key, "", List.of(), commit.index(), false, Payload.of(outcome)));
        }
        return events;
    }

    /** Every commit has at least one frame, so that the chain has no holes. */
    public static List<EventFrame> frames(String timeline, Commit commit, MessageSplitter splitter) {
        List<List<Event>> parts = splitter.split(of(commit));
        return IntStream.range(0, parts.size())
                .mapToObj(part -> new EventFrame(
                        timeline, commit.index() - 1, commit.index(), part, parts.size(), parts.get(part)))
                .toList();
    }

    /** Says only how far the chain has come. */
    public static EventFrame head(String timeline, long index) {
        return new EventFrame(timeline, index, index, 0, 1, List.of());
    }

    private static <V> Optional<Event> event(Change<V> change, long index) {
        return change.kind().publication().map(publication -> {
            Publication.Keys keys = publication.keys().apply(change.value());
            return new Event(
                    publication.topic(),
                    change.cause().eventType(),
                    keys.key(),
                    keys.namespace(),
                    keys.filterKeys(),
                    index,
                    change.removed(),
                    Payload.of(change.kind(), change.value()));
        });
    }
}

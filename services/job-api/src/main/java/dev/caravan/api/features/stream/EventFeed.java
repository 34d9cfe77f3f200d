package dev.caravan.api.features.stream;

import dev.caravan.api.features.services.CatalogFollower;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.State;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** An event feed is one reader's place in the log of commits, and makes the lines that the reader gets of them. */
public final class EventFeed {
    public sealed interface Line {}

    record Frame(long index, List<?> events) implements Line {}

    /** With index 0 and no events it is a heartbeat to Nomad's clients, which pass over it. */
    record Gap(long index, List<?> events, Missed missed) implements Line {}

    /** The commits, first and last included, that are no longer retained. */
    record Missed(long from, long to) {}

    private record Taken(Optional<Missed> missed, Commit commit, Optional<CatalogFollower.Step> services) {}

    /** Some commits, whose lines are made only as they are asked for. */
    public final class Batch {
        private final List<Taken> taken;

        private Batch(List<Taken> taken) {
            this.taken = taken;
        }

        public Stream<SpecHash> specsNeeded() {
            return taken.stream().flatMap(it -> it.services.stream()).flatMap(CatalogFollower.Step::specsNeeded);
        }

        public Stream<Line> lines(Map<SpecHash, Job> specs) {
            return taken.stream()
                    .flatMap(it -> Stream.concat(
                            it.missed.stream().map(missed -> new Gap(0, List.of(), missed)),
                            frame(it, specs).stream()));
        }

        private Optional<Line> frame(Taken it, Map<SpecHash, Job> specs) {
            long index = it.commit.index();
            List<?> events = Stream.concat(
                            subscription.events(it.commit).stream(),
                            it.services.stream()
                                    .flatMap(step -> step.updates(specs))
                                    .map(update -> ServiceEvent.of(update, index))
                                    .filter(subscription::wants))
                    .toList();
            return events.isEmpty() ? Optional.empty() : Optional.of(new Frame(index, events));
        }
    }

    private final EventSubscription subscription;
    private final Optional<CatalogFollower> catalog;
    private long position;

    /** @param from the first index that is wanted, or 0 for what comes after {@code state} */
    public EventFeed(EventSubscription subscription, State state, long from) {
        this.subscription = subscription;
        this.position = from > 0 ? from - 1 : state.index();
        this.catalog =
                subscription.namesServices() ? Optional.of(new CatalogFollower(state, position)) : Optional.empty();
    }

    /** The last commit that was taken. */
    public long position() {
        return position;
    }

    /** @param commits the next retained ones after {@link #position} */
    public Batch take(List<Commit> commits, State latest) {
        var taken = new ArrayList<Taken>();
        for (Commit commit : commits) {
            Optional<Missed> missed = commit.index() > position + 1
                    ? Optional.of(new Missed(position + 1, commit.index() - 1))
                    : Optional.empty();
            taken.add(new Taken(missed, commit, catalog.map(it -> it.follow(commit, latest))));
            position = commit.index();
        }
        return new Batch(taken);
    }
}

package dev.caravan.api.features.stream;

import dev.caravan.api.features.services.CatalogFollower;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.State;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Kind;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** An event feed is one reader's place in the log of commits, and makes the lines that the reader gets of them. */
public final class EventFeed {
    /** With index 0 and no events it is a heartbeat to Nomad's clients, which pass over it. */
    record Gap(long index, List<?> events, Missed missed) {}

    /** The commits, first and last included, that are no longer retained. */
    record Missed(long from, long to) {}

    /** A catalog follower keeps about this many bytes for each allocation. */
    private static final int FOLLOWER_BYTES = 80;

    /** A taken commit is one that the reader is about to be sent. */
    public final class Taken {
        private final Optional<Missed> missed;
        private final WrittenCommit written;
        private final Optional<CatalogFollower.Step> services;

        private Taken(Optional<Missed> missed, WrittenCommit written, Optional<CatalogFollower.Step> services) {
            this.missed = missed;
            this.written = written;
            this.services = services;
        }

        public Stream<SpecHash> specsNeeded() {
            return services.stream().flatMap(CatalogFollower.Step::specsNeeded);
        }

        /** These events are this reader's own. */
        public List<ByteBuffer> serviceEvents(Map<SpecHash, Job> specs) {
            return services.stream()
                    .flatMap(step -> step.updates(specs))
                    .map(update -> ServiceEvent.of(update, written.commit().index()))
                    .filter(subscription::wants)
                    .map(WrittenCommit::listItem)
                    .toList();
        }

        /** Gives the parts of the reader's lines only as they are asked for, and copies no event. */
        public Iterator<ByteBuffer> text(List<ByteBuffer> serviceEvents) {
            Stream<ByteBuffer> gap = missed.stream().map(it -> utf8(Json.text(new Gap(0, List.of(), it)) + "\n"));
            if (serviceEvents.isEmpty() && wanted().findAny().isEmpty()) {
                return gap.iterator();
            }
            var isFirst = new AtomicBoolean(true);
            Stream<ByteBuffer> events = Stream.concat(wanted(), serviceEvents.stream())
                    .map(item -> item.duplicate().position(isFirst.getAndSet(false) ? 1 : 0));
            ByteBuffer start = utf8("{\"Index\":" + written.commit().index() + ",\"Events\":[");
            return Stream.concat(Stream.concat(gap, Stream.of(start)), Stream.concat(events, Stream.of(utf8("]}\n"))))
                    .iterator();
        }

        private Stream<ByteBuffer> wanted() {
            return written.events().stream()
                    .filter(it -> subscription.wants(it.event()))
                    .map(WrittenCommit.WrittenEvent::json);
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

    /** Says about how many bytes a feed would keep for as long as it is open. */
    public static long weight(EventSubscription subscription, State state) {
        return subscription.namesServices()
                ? FOLLOWER_BYTES * state.table(Kind.ALLOCATION).all().count()
                : 0;
    }

    public static Iterator<ByteBuffer> heartbeat() {
        return List.of(utf8("{}\n")).iterator();
    }

    /** @param next the next retained commit after {@link #position} */
    public Taken take(WrittenCommit next, State latest) {
        Commit commit = next.commit();
        Optional<Missed> missed = commit.index() > position + 1
                ? Optional.of(new Missed(position + 1, commit.index() - 1))
                : Optional.empty();
        position = commit.index();
        return new Taken(missed, next, catalog.map(it -> it.follow(commit, latest)));
    }

    private static ByteBuffer utf8(String text) {
        return ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
    }
}

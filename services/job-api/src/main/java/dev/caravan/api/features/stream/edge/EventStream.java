package dev.caravan.api.features.stream.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.features.stream.CommitCache;
import dev.caravan.api.features.stream.EventFeed;
import dev.caravan.api.features.stream.EventSubscription;
import dev.caravan.api.features.stream.WrittenCommit;
import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.PacedWriter;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.ReadLimits;
import dev.caravan.api.plumbing.http.edge.VertxReplies;
import dev.caravan.api.plumbing.limits.Overloaded;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.plumbing.operations.edge.VertxRoute;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * This route serves {@code /v1/event/stream}. Each reader is a position in the log of commits, and is given more only
 * once it has taken what it has, and all readers share the text of each commit. One that stops taking is dropped, and so is one whose
 * token has ended.
 */
@Singleton
class EventStream implements VertxRoute.Handlers {
    private static final Duration HEARTBEAT = Duration.ofSeconds(10);
    private static final Duration ROOM_RETRY = Duration.ofMillis(500);
    private static final long CACHE_BYTES = 32 << 20;

    private final Store store;
    private final Blobs blobs;
    private final ReadLimits limits;
    private final CommitCache cache = new CommitCache(CACHE_BYTES);
    private final Duration timeout;

    EventStream(Store store, Blobs blobs, ReadLimits limits, JobApiConfig settings) {
        this.limits = limits;
        this.blobs = blobs;
        this.timeout = settings.http().slowReaderTimeout();
        this.store = store;
    }

    @VertxRoute("GET /v1/event/stream")
    @Requires(value = Permission.READ_EVENTS, traits = AccessRule.Trait.STREAMS)
    @Described(
            tag = "Cluster",
            summary = "Follow or replay the events, whose payloads have JSON Schemas of their own",
            query = "namespace index:integer topic:[string]")
    @Returns(
            shape = "{Index: integer, Events: [{Topic: string, Type: string, Key: string, Namespace: string, "
                    + "FilterKeys: [string], Index: integer, Payload: object}], Missed: {From: integer, "
                    + "To: integer}}",
            as = Returns.As.JSON_STREAM)
    void open(RoutingContext routing) {
        try {
            var query = new Query(routing.request());
            var subscription = EventSubscription.of(
                    routing.queryParam("topic"),
                    query.namespaces(),
                    () -> query.caller().access());
            long from = query.index();
            State state = store.state();
            Runnable free = limits.hold(query, routing, EventFeed.weight(subscription, state))
                    .orElseThrow(() -> new Overloaded("streams of services"));
            var reader = new Reader(routing, new EventFeed(subscription, state, from), free);
            reader.start();
        } catch (Refusal refusal) {
            VertxReplies.refuse(routing, 400, refusal.getMessage());
        } catch (Overloaded busy) {
            VertxReplies.refuse(routing, 429, busy.getMessage());
        }
    }

    /** Readers that are catching up have a queue of their own, so that they never hold up those that are current. */
    private Uni<Optional<WrittenCommit>> commitAfter(Query query, CommitCache.Position position) {
        if (store.state().index() <= position.index()) {
            return Uni.createFrom().item(Optional.empty());
        }
        Optional<WrittenCommit> cached = cache.after(position);
        if (cached.isPresent()) {
            return Uni.createFrom().item(cached);
        }
        return store.committer().replica().recentAfter(position.index()).isPresent()
                ? limits.fromMemory(query, position, () -> load(position))
                : limits.fromOutbox(query, position, () -> load(position));
    }

    private Uni<Optional<WrittenCommit>> load(CommitCache.Position position) {
        Optional<WrittenCommit> cached = cache.after(position);
        return cached.isPresent()
                ? Uni.createFrom().item(cached)
                : store.commitsAfter(position.index())
                        .emitOn(Infrastructure.getDefaultWorkerPool())
                        .map(commits -> position.timeline().equals(store.state().timeline())
                                ? cache.fill(position, commits)
                                : Optional.<WrittenCommit>empty());
    }

    /** A reader lives on its request's event loop. */
    private final class Reader {
        private final Context context = Objects.requireNonNull(Vertx.currentContext());
        private final String timeline = store.state().timeline();
        private final Query query;
        private final RoutingContext routing;
        private final EventFeed feed;
        private final Runnable freeFeed;
        private final PacedWriter writer;
        private @Nullable CompletableFuture<?> awaited;
        private long lastWritten;

        Reader(RoutingContext routing, EventFeed feed, Runnable freeFeed) {
            this.query = new Query(routing.request());
            this.routing = routing;
            this.feed = feed;
            this.freeFeed = freeFeed;
            this.writer = new PacedWriter(routing, timeout);
        }

        void start() {
            cache.addReader();
            routing.addEndHandler(_ -> {
                if (awaited != null) {
                    awaited.cancel(false);
                }
            });
            routing.response()
                    .setChunked(true)
                    .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                    .putHeader("Cache-Control", "no-cache");
            continueAfter(write(EventFeed.heartbeat()));
        }

        /** Every reader ends here. Ending the connection, not the body, tells the client that it has to come back. */
        private void continueAfter(Future<Void> step) {
            step.onComplete(done -> {
                awaited = null;
                if (done.succeeded()
                        && !routing.response().closed()
                        && timeline.equals(store.state().timeline())) {
                    context.runOnContext(_ -> continueAfter(next()));
                } else {
                    cache.removeReader();
                    freeFeed.run();
                    routing.response().reset();
                }
            });
        }

        private Future<Void> next() {
            var position = new CommitCache.Position(timeline, feed.position());
            return onLoop(store.await(Watch.ANY_COMMIT, position.index(), HEARTBEAT)
                            .chain(() -> commitAfter(query, position)))
                    .compose(commit -> {
                        query.permit().renew(store.state());
                        return commit.map(this::send).orElseGet(Future::succeededFuture);
                    })
                    .compose(_ -> System.nanoTime() - lastWritten >= HEARTBEAT.toNanos()
                            ? write(EventFeed.heartbeat())
                            : Future.<Void>succeededFuture());
        }

        /** A reader for which the budget has no room keeps nothing, and asks for the commit again. */
        private Future<Void> send(WrittenCommit commit) {
            Optional<Runnable> room = limits.hold(query, commit, commit.weight());
            if (room.isEmpty()) {
                return Future.future(later -> context.owner().setTimer(ROOM_RETRY.toMillis(), _ -> later.complete()));
            }
            return Future.succeededFuture(commit)
                    .map(it -> feed.take(it, store.state()))
                    .compose(taken -> taken.specsNeeded().findAny().isEmpty()
                            ? write(taken.text(List.of()))
                            : sendWithServices(taken))
                    .onComplete(_ -> room.get().run());
        }

        private Future<Void> sendWithServices(EventFeed.Taken taken) {
            return onLoop(limits.fromDatabase(
                            query,
                            () -> blobs.specs(taken.specsNeeded())
                                    .emitOn(Infrastructure.getDefaultWorkerPool())
                                    .map(taken::serviceEvents)))
                    .compose(events -> {
                        long bytes =
                                events.stream().mapToLong(ByteBuffer::capacity).sum();
                        Runnable free =
                                limits.hold(query, events, bytes).orElseThrow(() -> new Overloaded("unread replies"));
                        return write(taken.text(events)).onComplete(_ -> free.run());
                    });
        }

        private Future<Void> write(Iterator<ByteBuffer> text) {
            return text.hasNext()
                    ? writer.write(text).onSuccess(_ -> lastWritten = System.nanoTime())
                    : Future.succeededFuture();
        }

        private <T> Future<T> onLoop(Uni<T> work) {
            CompletableFuture<T> result = work.subscribeAsCompletionStage();
            awaited = result;
            return Future.fromCompletionStage(result, context);
        }
    }
}

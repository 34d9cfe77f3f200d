package dev.caravan.api.features.stream.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.features.stream.EventFeed;
import dev.caravan.api.features.stream.EventSubscription;
import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.admission.Permit;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.VertxReplies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.plumbing.operations.edge.VertxRoute;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.json.Json;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Iterator;
import java.util.Objects;

/**
 * This route serves {@code /v1/event/stream}. Each reader is a position in the log of commits, and is given more only
 * once it has taken what it has, so a slow one costs no memory. One that stops taking is dropped, and so is one whose
 * token has ended.
 */
@Singleton
class EventStream implements VertxRoute.Handlers {
    private static final Duration HEARTBEAT = Duration.ofSeconds(10);
    private static final int PIECE = 64 * 1024;

    private final Store store;
    private final Blobs blobs;
    private final Duration timeout;

    EventStream(Store store, Blobs blobs, JobApiConfig settings) {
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
            var feed = new EventFeed(subscription, store.state(), query.index());
            HttpServerResponse response = routing.response()
                    .setChunked(true)
                    .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                    .putHeader("Cache-Control", "no-cache");
            new Reader(feed, query.permit(), response, () -> VertxReplies.cutOff(routing)).heartbeat();
        } catch (Refusal refusal) {
            VertxReplies.refuse(routing, 400, refusal.getMessage());
        }
    }

    /** Lives on its request's event loop. */
    private final class Reader {
        private final Context context = Objects.requireNonNull(Vertx.currentContext());
        private final String timeline = store.state().timeline();
        private final EventFeed feed;
        private final Permit permit;
        private final HttpServerResponse response;
        private final Runnable drop;

        private long lastWritten;

        Reader(EventFeed feed, Permit permit, HttpServerResponse response, Runnable drop) {
            this.drop = drop;
            this.permit = permit;
            this.feed = feed;
            this.response = response;
        }

        void heartbeat() {
            write(Buffer.buffer("{}\n"), this::next);
        }

        private void next() {
            if (response.closed()) {
                return;
            }
            // Ending the connection, not the body, tells the client that it has to come back.
            if (!timeline.equals(store.state().timeline())) {
                response.reset();
                return;
            }
            onLoop(store.await(Watch.ANY_COMMIT, feed.position(), HEARTBEAT)
                            .chain(() -> store.commitsAfter(feed.position())))
                    .map(commits -> feed.take(commits, store.state()))
                    .compose(batch -> onLoop(blobs.specs(batch.specsNeeded())).map(batch::lines))
                    .map(lines -> {
                        permit.renew(store.state());
                        send(lines.iterator());
                        return true;
                    })
                    .onFailure(_ -> response.reset());
        }

        private <T> Future<T> onLoop(Uni<T> work) {
            return Future.fromCompletionStage(work.subscribeAsCompletionStage(), context);
        }

        /** Commits are turned into text only as the reader takes it. */
        private void send(Iterator<EventFeed.Line> rest) {
            Buffer lines = Buffer.buffer();
            while (lines.length() < PIECE && rest.hasNext()) {
                lines.appendBytes(Json.bytes(rest.next())).appendString("\n");
            }
            if (lines.length() > 0) {
                write(lines, rest.hasNext() ? () -> send(rest) : this::next);
            } else if (System.nanoTime() - lastWritten >= HEARTBEAT.toNanos()) {
                heartbeat();
            } else {
                context.runOnContext(_ -> next());
            }
        }

        /** In pieces, so that a reader is dropped for making no progress, and not for the size of a commit. */
        private void write(Buffer lines, Runnable then) {
            lastWritten = System.nanoTime();
            int end = Math.min(PIECE, lines.length());
            Runnable rest = end == lines.length() ? then : () -> write(lines.slice(end, lines.length()), then);
            long timer = context.owner().setTimer(timeout.toMillis(), _ -> drop.run());
            response.write(lines.slice(0, end))
                    .onComplete(_ -> context.owner().cancelTimer(timer))
                    .onSuccess(_ -> context.runOnContext(_ -> rest.run()));
        }
    }
}

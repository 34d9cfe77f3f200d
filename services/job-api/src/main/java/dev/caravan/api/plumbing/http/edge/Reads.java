package dev.caravan.api.plumbing.http.edge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.api.plumbing.http.Page;
import dev.caravan.api.plumbing.http.Parameters;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.state.State;
import dev.caravan.model.json.Json;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Response;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * This class answers reads: it catches up with the other replicas, blocks if asked to, and adds Nomad's headers. A
 * list holds only what the caller may see.
 */
@Singleton
public class Reads {
    /** @param current false if PostgreSQL could not confirm that this is the latest state */
    private record Seen(State state, boolean current) {}

    private final Store store;

    Reads(Store store) {
        this.store = store;
    }

    /** Answers {@code null} for what is absent, where Nomad does. */
    public Uni<Response> maybe(Query query, Watch watch, Function<State, Optional<?>> body) {
        return see(query, watch)
                .map(seen -> reply(query, watch, seen, body.apply(seen.state()).orElse(null)));
    }

    /** Answers with a body that is quick to make. */
    public Uni<Response> one(Query query, Watch watch, Function<State, Object> body) {
        return see(query, watch).map(seen -> reply(query, watch, seen, body.apply(seen.state())));
    }

    /** Answers with a body that needs specifications. */
    public Uni<Response> fetch(Query query, Watch watch, Function<State, Uni<?>> body) {
        return see(query, watch).chain(seen -> body.apply(seen.state()).map(it -> reply(query, watch, seen, it)));
    }

    /** Answers with a list of any length, which is therefore made off the event loop. */
    public Uni<Response> list(Query query, Watch watch, Function<State, Page> page) {
        return see(query, watch)
                .emitOn(Infrastructure.getDefaultWorkerPool())
                .map(seen -> reply(query, watch, seen, page.apply(seen.state())));
    }

    /** Gives the latest state, for a request that goes on to write. */
    public Uni<State> latest() {
        return store.sync().map(_ -> store.state());
    }

    private Uni<Seen> see(Query query, Watch watch) {
        long index = query.index();
        Duration timeout = Parameters.waitTime(query.text("wait"));
        // A query that is going to wait has no need to ask first: another replica's commit will wake it.
        boolean waits = index > 0 && watch.indexIn(store.state()) <= index;
        if (waits) {
            return store.await(watch, index, timeout).map(state -> {
                query.permit().renew(state);
                return new Seen(state, true);
            });
        }
        Uni<Boolean> current = query.flag("stale", false) ? Uni.createFrom().item(true) : store.sync();
        return current.map(confirmed -> new Seen(store.state(), confirmed));
    }

    private static Response reply(Query query, Watch watch, Seen seen, @Nullable Object body) {
        Object content = switch (body) {
            case Page page -> page.items();
            case List<?> items -> query.permit().shown(items);
            case null, default -> body;
        };
        var reply = Replies.json(query.flag("pretty", false) ? pretty(content) : content)
                .header(Replies.INDEX, watch.indexIn(seen.state()))
                .header("X-Nomad-KnownLeader", seen.current())
                .header("X-Nomad-LastContact", 0);
        if (body instanceof Page page && !page.nextToken().isEmpty()) {
            reply.header("X-Nomad-NextToken", page.nextToken());
        }
        return reply.build();
    }

    private static byte[] pretty(@Nullable Object content) {
        return (Json.read(Json.bytes(content), JsonNode.class).toPrettyString() + "\n")
                .getBytes(StandardCharsets.UTF_8);
    }
}

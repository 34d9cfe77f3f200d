package dev.caravan.api.plumbing.http.edge;

import com.fasterxml.jackson.databind.node.NullNode;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.http.Page;
import dev.caravan.api.plumbing.http.Parameters;
import dev.caravan.api.plumbing.http.ReplyBody;
import dev.caravan.api.plumbing.http.ReplyMaker;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.state.State;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.core.Context;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * This class answers reads: it catches up with the other replicas, blocks if asked to, and adds Nomad's headers. A
 * list holds only what the caller may see. Requests that ask the same with the same secret share one reply.
 */
@Singleton
public class Reads {
    /** These parameters decide when a request is answered, and not with what. */
    private static final Set<String> TIMING = Set.of("index", "wait", "stale");

    /** A question is all that a reply depends on, besides the state. The caller's rights follow from its secret. */
    private record Question(
            Caller.Type caller,
            String secret,
            String path,
            String namespace,
            List<Map.Entry<String, String>> parameters,
            boolean gzip) {
        static Question of(Query query) {
            return new Question(
                    query.caller().type(),
                    query.permit().secret(),
                    query.path(),
                    query.namedNamespace(),
                    query.request().params().entries().stream()
                            .filter(it -> !TIMING.contains(it.getKey()))
                            .map(it -> Map.entry(it.getKey(), it.getValue()))
                            .toList(),
                    query.acceptsGzip());
        }
    }

    private record Answer(long index, String nextToken, ReplyBody body) {}

    private final ReplyMaker maker = new ReplyMaker(ReplyBody.MAX_BYTES);
    private final Store store;
    private final ReadLimits limits;

    Reads(Store store, ReadLimits limits) {
        this.store = store;
        this.limits = limits;
    }

    /** Answers {@code null} for what is absent, where Nomad does. */
    public Uni<Response> maybe(Query query, Watch watch, Function<State, Optional<?>> body) {
        return one(
                query, watch, state -> body.apply(state).<Object>map(it -> it).orElse(NullNode.getInstance()));
    }

    /** Answers with a body that is made from the state alone. */
    public Uni<Response> one(Query query, Watch watch, Function<State, Object> body) {
        Supplier<Uni<Answer>> work = () -> {
            State state = stateFor(query);
            return Uni.createFrom().item(answer(query, watch.indexIn(state), body.apply(state)));
        };
        return whenDue(query, watch, () -> limits.fromMemory(query, Question.of(query), work));
    }

    /** Answers with a body that needs specifications or history. */
    public Uni<Response> fetch(Query query, Watch watch, Function<State, Uni<?>> body) {
        Supplier<Uni<Answer>> work = () -> {
            State state = stateFor(query);
            return body.apply(state).chain(Reads::offLoop).map(it -> answer(query, watch.indexIn(state), it));
        };
        return whenDue(query, watch, () -> limits.fromDatabase(query, Question.of(query), work));
    }

    /** Answers with a page of a list. */
    public Uni<Response> list(Query query, Watch watch, Function<State, Page> page) {
        return one(query, watch, page::apply);
    }

    /** Gives the latest state, for a request that goes on to write. */
    public Uni<State> latest() {
        return store.sync().map(_ -> store.state());
    }

    private Uni<Response> whenDue(Query query, Watch watch, Supplier<Uni<Answer>> answer) {
        return catchUp(query, watch).chain(current -> answer.get().map(it -> reply(it, current)));
    }

    /** Gives false if PostgreSQL could not confirm that this replica has the latest state. */
    private Uni<Boolean> catchUp(Query query, Watch watch) {
        long index = query.index();
        Duration timeout = Parameters.waitTime(query.text("wait"));
        // A query that is going to wait has no need to ask first: another replica's commit will wake it.
        if (index > 0 && watch.indexIn(store.state()) <= index) {
            return store.await(watch, index, timeout).replaceWith(true);
        }
        return query.flag("stale", false) ? Uni.createFrom().item(true) : store.sync();
    }

    /** The token may have ended while the request waited. */
    private State stateFor(Query query) {
        State state = store.state();
        query.permit().renew(state);
        return state;
    }

    private Answer answer(Query query, long index, Object body) {
        Object content = switch (body) {
            case Page page -> page.items();
            case List<?> items -> query.permit().shown(items);
            case null -> NullNode.getInstance();
            default -> body;
        };
        return new Answer(
                index,
                body instanceof Page page ? page.nextToken() : "",
                maker.json(content, query.flag("pretty", false), query.acceptsGzip()));
    }

    private static Uni<Object> offLoop(Object item) {
        Uni<Object> same = Uni.createFrom().item(item);
        return Context.isOnEventLoopThread() ? same.emitOn(Infrastructure.getDefaultWorkerPool()) : same;
    }

    private static Response reply(Answer answer, boolean current) {
        return Response.ok(answer.body.isSmall() ? answer.body.bytes() : answer.body, MediaType.APPLICATION_JSON_TYPE)
                .header(Replies.INDEX, answer.index)
                .header("X-Nomad-KnownLeader", current)
                .header("X-Nomad-LastContact", 0)
                .header("X-Nomad-NextToken", answer.nextToken.isEmpty() ? null : answer.nextToken)
                .build();
    }
}

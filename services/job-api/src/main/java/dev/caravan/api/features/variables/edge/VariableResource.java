package dev.caravan.api.features.variables.edge;

import dev.caravan.api.features.keys.VariableCipher;
import dev.caravan.api.features.keys.edge.KeyringProvider;
import dev.caravan.api.features.variables.VariableInput;
import dev.caravan.api.features.variables.VariableView;
import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.VariableCapability;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.plumbing.http.Page;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.plumbing.operations.Takes;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.variables.VariableRules;
import dev.caravan.ledger.variables.VariableRules.Condition;
import dev.caravan.ledger.variables.VariableRules.Outcome;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.keys.Sealed;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.variable.Variable;
import dev.caravan.model.variable.VariableKey;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** This resource serves variables and their locks. */
@Path("/v1")
public class VariableResource {
    /** Unlike other absences it tells its index, so that a template can block until the variable is written. */
    private static final class Absent extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final long index;

        Absent(long index) {
            super("variable not found", null, false, false);
            this.index = index;
        }

        Response reply() {
            return Response.status(Response.Status.NOT_FOUND)
                    .type("text/plain;charset=UTF-8")
                    .header("X-Nomad-Index", index)
                    .header("X-Nomad-LastContact", 0)
                    .entity(getMessage())
                    .build();
        }
    }

    private final Store store;
    private final Reads reads;
    private final KeyringProvider keys;

    VariableResource(Store store, Reads reads, KeyringProvider keys) {
        this.store = store;
        this.reads = reads;
        this.keys = keys;
    }

    @GET
    @Path("vars")
    @Requires(Permission.KNOWN_NAMESPACES)
    @Described(tag = "Variables", summary = "List variables, without their items", query = "namespace @list")
    @Returns(value = VariableView.class, shape = "[$]")
    public Uni<Response> list(@BeanParam Query query) {
        Page.Request page = query.page();
        Predicate<String> namespaces = query.namespaces();
        String prefix = query.prefix();
        return reads.list(query, Watch.all(Kind.VARIABLE), state -> {
            Instant now = Instant.now();
            Stream<VariableView> found = state.table(Kind.NAMESPACE)
                    .all()
                    .filter(namespace -> namespaces.test(namespace.name()))
                    .flatMap(namespace -> state.table(Kind.VARIABLE).startingWith(namespace.name() + "/" + prefix))
                    .map(it -> VariableView.of(it, now, false));
            return Page.of(found, it -> it.namespace() + "." + it.path(), it -> it, page);
        });
    }

    @GET
    @Path("var/{path: .+}")
    @Requires(Permission.READ_VARIABLE)
    @Described(tag = "Variables", summary = "Read a variable", query = "@read")
    @Returns(VariableView.class)
    public Uni<Response> read(String path, @BeanParam Query query) {
        var key = new VariableKey(query.namespace(), path);
        VariableReplies replies = admit(query, key, VariableCapability.READ);
        Watch watch = Watch.one(Kind.VARIABLE, key.toString(), Variable::modifyIndex);
        return reads.fetch(
                        query,
                        watch,
                        state -> state.table(Kind.VARIABLE)
                                .get(key.toString())
                                .filter(it -> it.key().equals(key))
                                .map(it -> replies.view(it, true))
                                .orElseThrow(() -> new Absent(watch.indexIn(state))))
                .onFailure(Absent.class)
                .recoverWithItem(Absent::reply);
    }

    @PUT
    @Path("var/{path: .+}")
    @Requires(Permission.WRITE_VARIABLE)
    @Described(
            tag = "Variables",
            summary = "Write a variable, or acquire, renew or release its lock",
            query = "namespace cas:integer lock-acquire:boolean lock-renew:boolean lock-release:boolean")
    @Takes(value = VariableView.Lock.class, shape = "{Namespace: string, Items: <string>, Lock: $}")
    @Returns(VariableView.class)
    public Uni<Response> write(String path, @BeanParam Query query, byte[] bytes) {
        Body body = Body.parse(bytes);
        // Nomad's clients put the namespace in either place, and the body's is the one that it takes.
        String named = body.text("Namespace");
        VariableKey key = VariableInput.writable(named.isEmpty() ? query.namespace() : named, path);
        VariableReplies replies = admit(query, key, VariableCapability.WRITE);
        VariableInput input = VariableInput.of(body);
        List<String> locking = Stream.of("lock-acquire", "lock-renew", "lock-release")
                .filter(it -> query.request().params().contains(it))
                .toList();
        if (locking.size() + query.number("cas").stream().count() > 1) {
            throw Refusal.invalid("a request can have only one of cas, lock-acquire, lock-renew and lock-release");
        }
        return switch (locking.isEmpty() ? "" : locking.getFirst()) {
            case "lock-acquire" -> acquire(key, input).chain(done -> replies.to(done, true));
            case "lock-renew" ->
                commit(key, draft -> VariableRules.renew(draft, key, input.lockId()))
                        .chain(done -> replies.to(done, false));
            case "lock-release" -> release(key, input).chain(done -> replies.to(done, false));
            default ->
                put(key, input, new Condition(query.number("cas"), input.lockId()))
                        .chain(done -> replies.to(done, true));
        };
    }

    @DELETE
    @Path("var/{path: .+}")
    @Requires(Permission.DESTROY_VARIABLE)
    @Described(tag = "Variables", summary = "Delete a variable", query = "namespace cas:integer")
    public Uni<Response> delete(String path, @BeanParam Query query) {
        var key = new VariableKey(query.namespace(), path);
        VariableReplies replies = admit(query, key, VariableCapability.DESTROY);
        var condition = new Condition(query.number("cas"), "");
        return commit(key, draft -> VariableRules.delete(draft, key, condition)).chain(done -> replies.to(done, false));
    }

    /** The authorizer has asked too, but it cannot know the namespace in a body. */
    private VariableReplies admit(Query query, VariableKey key, VariableCapability wanted) {
        query.setAuditTarget(key.namespace(), key.path());
        var replies = new VariableReplies(key, query.caller().access(), keys);
        if (!replies.may(wanted)) {
            throw Access.denied("this needs " + wanted.name().toLowerCase(Locale.ROOT) + " on the variable's path");
        }
        return replies;
    }

    private Uni<Write.Done<Outcome>> put(VariableKey key, VariableInput input, Condition condition) {
        if (input.items().isEmpty()) {
            throw Refusal.invalid("Items: a variable needs at least one item");
        }
        return sealed(key, input).chain(items -> commit(key, draft -> VariableRules.put(draft, key, items, condition)));
    }

    private Uni<Write.Done<Outcome>> acquire(VariableKey key, VariableInput input) {
        boolean replace = !input.items().isEmpty();
        return sealed(key, input)
                .chain(items -> commit(
                        key,
                        draft ->
                                VariableRules.acquire(draft, key, items, replace, input.lockTtl(), input.lockDelay())));
    }

    private Uni<Write.Done<Outcome>> release(VariableKey key, VariableInput input) {
        if (!input.items().isEmpty()) {
            throw Refusal.invalid("Items: releasing a lock writes none");
        }
        return commit(key, draft -> VariableRules.release(draft, key, input.lockId()));
    }

    /** Like a job's versions, two writes of one variable never share a commit: check-and-set could not tell them apart. */
    private Uni<Write.Done<Outcome>> commit(VariableKey key, Function<Draft, Outcome> rule) {
        return store.commit(Write.toJob(new JobKey(key.namespace(), key.path()), rule));
    }

    private Uni<Sealed> sealed(VariableKey key, VariableInput input) {
        return keys.with(keyring -> VariableCipher.seal(keyring, key, input.items()));
    }
}

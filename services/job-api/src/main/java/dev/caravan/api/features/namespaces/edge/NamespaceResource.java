package dev.caravan.api.features.namespaces.edge;

import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.plumbing.http.Page;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.NamedSchema;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.plumbing.operations.Takes;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.namespaces.NamespaceRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.namespace.Namespace;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** This resource serves namespaces. */
@Path("/v1")
public class NamespaceResource {
    @NamedSchema(shape = "{Name: string, Description: string, Meta: <string>}")
    public interface Named {}

    /** Each restricts what a namespace's jobs may do, so accepting one without enforcing it would mislead. */
    private static final List<String> UNSUPPORTED =
            List.of("Capabilities", "NodePoolConfiguration", "VaultConfiguration", "ConsulConfiguration");

    private final Store store;
    private final Reads reads;

    NamespaceResource(Store store, Reads reads) {
        this.store = store;
        this.reads = reads;
    }

    @GET
    @Path("namespaces")
    @Requires(Permission.KNOWN_NAMESPACES)
    @Described(tag = "Namespaces", summary = "List namespaces", query = "@list")
    @Returns(value = Namespace.class, shape = "[$]")
    public Uni<Response> list(@BeanParam Query query) {
        Page.Request page = query.page();
        String prefix = query.prefix();
        return reads.list(
                query,
                Watch.all(Kind.NAMESPACE),
                state -> Page.of(state.table(Kind.NAMESPACE).startingWith(prefix), Namespace::name, it -> it, page));
    }

    @GET
    @Path("namespace/{name}")
    @Requires(Permission.READ_NAMESPACE)
    @Described(tag = "Namespaces", summary = "Read a namespace", query = "@wait")
    @Returns(Namespace.class)
    public Uni<Response> namespace(String name, @BeanParam Query query) {
        return reads.one(
                query,
                Watch.one(Kind.NAMESPACE, name, Namespace::modifyIndex),
                state -> state.namespace(name).orElseThrow(() -> Refusal.notFound("namespace")));
    }

    @PUT
    @Path("namespace")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Namespaces", summary = "Make or change a namespace")
    @Takes(Named.class)
    public Uni<Response> create(@BeanParam Query query, byte[] body) {
        Body request = Body.parse(body);
        query.setAuditTarget("", request.text("Name"));
        return put(request.text("Name"), request);
    }

    @PUT
    @Path("namespace/{name}")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Namespaces", summary = "Make or change the namespace of this name")
    @Takes(Named.class)
    public Uni<Response> update(String name, byte[] body) {
        return put(name, Body.parse(body));
    }

    @DELETE
    @Path("namespace/{name}")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Namespaces", summary = "Delete a namespace")
    public Uni<Response> delete(String name) {
        return commit(draft -> NamespaceRules.delete(draft, name));
    }

    private Uni<Response> put(String name, Body request) {
        request.requireAgrees("Name", name);
        Stream.concat(
                        UNSUPPORTED.stream().filter(request::has),
                        Stream.of("Quota").filter(it -> !request.text(it).isEmpty()))
                .findFirst()
                .ifPresent(member -> {
                    throw Refusal.invalid(member + ": not supported in a namespace");
                });
        String description = request.text("Description");
        Map<String, String> meta = request.textMap("Meta");
        return commit(draft -> NamespaceRules.put(draft, name, description, meta));
    }

    private Uni<Response> commit(Function<Draft, Namespace> rule) {
        return store.commit(Write.of(rule)).map(done -> Replies.written(done.index(), done.value()));
    }
}

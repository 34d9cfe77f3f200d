package dev.caravan.api.features.nodes.edge;

import dev.caravan.api.features.jobs.JobViews;
import dev.caravan.api.features.namespaces.edge.NamespaceResource;
import dev.caravan.api.features.nodes.NodeViews;
import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Policy.PoolCapability;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.plumbing.http.Page;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.plumbing.operations.Takes;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.nodes.NodePoolRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.NodePool;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** This resource serves node pools, and lists what is in them. */
@Path("/v1")
public class NodePoolResource {
    private final Store store;
    private final Reads reads;

    NodePoolResource(Store store, Reads reads) {
        this.store = store;
        this.reads = reads;
    }

    @GET
    @Path("node/pools")
    @Requires(Permission.ANY_CALLER)
    @Described(tag = "Node pools", summary = "List node pools", query = "@list")
    @Returns(value = NodePool.class, shape = "[$]")
    public Uni<Response> list(@BeanParam Query query) {
        Page.Request page = query.page();
        String prefix = query.prefix();
        return reads.list(
                query,
                Watch.all(Kind.NODE_POOL),
                state -> Page.of(
                        NodePoolRules.all(state).filter(it -> it.name().startsWith(prefix)),
                        NodePool::name,
                        it -> it,
                        page));
    }

    @GET
    @Path("node/pool/{name}")
    @Requires(Permission.READ_POOL)
    @Described(tag = "Node pools", summary = "Read a node pool", query = "@wait")
    @Returns(NodePool.class)
    public Uni<Response> pool(String name, @BeanParam Query query) {
        return reads.one(query, Watch.one(Kind.NODE_POOL, name, NodePool::modifyIndex), state -> existing(state, name));
    }

    @GET
    @Path("node/pool/{name}/nodes")
    @Requires(Permission.READ_POOL_NODES)
    @Described(tag = "Node pools", summary = "List a pool's nodes", query = "@page @wait os:boolean resources:boolean")
    @Returns(value = NodeViews.Stub.class, shape = "[$]")
    public Uni<Response> nodes(String name, @BeanParam Query query) {
        Page.Request page = query.page();
        boolean os = query.flag("os", false);
        boolean resources = query.flag("resources", false);
        return reads.list(query, Watch.all(Kind.NODE), state -> {
            existing(state, name);
            var nodes = state.table(Kind.NODE).all().filter(node -> NodePool.includes(name, node));
            return Page.of(nodes, it -> it.id().value(), it -> NodeViews.stub(it, os, resources), page);
        });
    }

    /** The jobs of {@code all} are those that ask for it by that name. */
    @GET
    @Path("node/pool/{name}/jobs")
    @Requires(Permission.READ_POOL)
    @Described(tag = "Node pools", summary = "List a pool's jobs", query = "@page @read")
    @Returns(value = JobViews.Stub.class, shape = "[$]")
    public Uni<Response> jobs(String name, @BeanParam Query query) {
        Page.Request page = query.page();
        Predicate<String> namespaces = query.namespaces();
        return reads.list(query, Watch.all(Kind.JOB, Kind.ALLOCATION, Kind.EVALUATION), state -> {
            existing(state, name);
            var jobs = state.table(Kind.JOB)
                    .all()
                    .filter(job -> job.nodePool().equals(name) && namespaces.test(job.namespace()));
            return Page.of(jobs, job -> job.key().toString(), job -> JobViews.stub(state, job), page);
        });
    }

    @PUT
    @Path("node/pools")
    @Requires(Permission.WRITE_POOL_IN_BODY)
    @Described(tag = "Node pools", summary = "Make or change a node pool")
    @Takes(NamespaceResource.Named.class)
    public Uni<Response> create(@BeanParam Query query, byte[] body) {
        Body request = Body.parse(body);
        String name = request.text("Name");
        query.setAuditTarget("", name);
        if (!query.caller().access().mayPool(name, PoolCapability.WRITE)) {
            throw Access.denied("this needs write on the node pool");
        }
        return put(name, request);
    }

    @PUT
    @Path("node/pool/{name}")
    @Requires(Permission.WRITE_POOL)
    @Described(tag = "Node pools", summary = "Make or change the node pool of this name")
    @Takes(NamespaceResource.Named.class)
    public Uni<Response> update(String name, byte[] body) {
        Body request = Body.parse(body);
        if (!request.text("Name").isEmpty() && !request.text("Name").equals(name)) {
            throw Refusal.invalid("Name: names another node pool than the path does");
        }
        return put(name, request);
    }

    @DELETE
    @Path("node/pool/{name}")
    @Requires(Permission.DELETE_POOL)
    @Described(tag = "Node pools", summary = "Delete a node pool")
    public Uni<Response> delete(String name) {
        return commit(draft -> NodePoolRules.delete(draft, name));
    }

    private Uni<Response> put(String name, Body request) {
        if (request.has("SchedulerConfiguration")) {
            throw Refusal.invalid(
                    "SchedulerConfiguration: not supported in a node pool; the cluster has one, which `nomad operator scheduler set-config` sets");
        }
        if (request.has("NodeIdentityTTL") && !Set.of("", "0s").contains(request.text("NodeIdentityTTL"))) {
            throw Refusal.invalid("NodeIdentityTTL: not supported in a node pool");
        }
        String description = request.text("Description");
        Map<String, String> meta = request.textMap("Meta");
        return commit(draft -> NodePoolRules.put(draft, name, description, meta));
    }

    private Uni<Response> commit(Function<Draft, NodePool> rule) {
        return store.commit(Write.of(rule)).map(done -> Replies.written(done.index(), done.value()));
    }

    private static NodePool existing(State state, String name) {
        return NodePoolRules.find(state, name).orElseThrow(() -> Refusal.notFound("node pool"));
    }
}

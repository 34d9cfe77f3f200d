package dev.caravan.api.features.nodes.edge;

import dev.caravan.api.features.nodes.DrainRequest;
import dev.caravan.api.features.nodes.NodeViews;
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
import dev.caravan.ledger.nodes.NodeRules;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Eligibility;
import dev.caravan.model.node.Node;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;

/** This resource serves nodes, and takes them out of scheduling. */
@Path("/v1")
public class NodeResource {
    record Updated(long nodeModifyIndex, long index) {}

    private final Store store;
    private final Reads reads;

    NodeResource(Store store, Reads reads) {
        this.store = store;
        this.reads = reads;
    }

    @GET
    @Path("nodes")
    @Requires(Permission.READ_NODES)
    @Described(tag = "Nodes", summary = "List nodes", query = "@list os:boolean resources:boolean")
    @Returns(value = NodeViews.Stub.class, shape = "[$]")
    public Uni<Response> list(@BeanParam Query query) {
        Page.Request page = query.page();
        String prefix = query.prefix();
        boolean os = query.flag("os", false);
        boolean resources = query.flag("resources", false);
        return reads.list(
                query,
                Watch.all(Kind.NODE),
                state -> Page.of(
                        state.table(Kind.NODE).startingWith(prefix),
                        it -> it.id().value(),
                        it -> NodeViews.stub(it, os, resources),
                        page));
    }

    @GET
    @Path("node/{id}")
    @Requires(Permission.READ_NODES)
    @Described(tag = "Nodes", summary = "Read a node", query = "@wait")
    @Returns(value = Node.class, shape = "$ + {HTTPAddr: string, Drain: boolean}")
    public Uni<Response> node(String id, @BeanParam Query query) {
        return reads.one(
                query,
                Watch.one(Kind.NODE, id, Node::modifyIndex),
                state -> NodeViews.full(state.node(new NodeId(id)).orElseThrow(() -> Refusal.notFound("node"))));
    }

    @PUT
    @Path("node/{id}/eligibility")
    @Requires(Permission.WRITE_NODES)
    @Described(tag = "Nodes", summary = "Make a node eligible or ineligible")
    @Takes(shape = "{Eligibility: string}")
    @Returns(Updated.class)
    public Uni<Response> eligibility(String id, byte[] body) {
        Eligibility wanted = switch (Body.parse(body).text("Eligibility")) {
            case "eligible" -> Eligibility.ELIGIBLE;
            case "ineligible" -> Eligibility.INELIGIBLE;
            default -> throw Refusal.invalid("Eligibility: must be eligible or ineligible");
        };
        return store.commit(Write.of(draft -> NodeRules.setEligibility(draft, new NodeId(id), wanted)))
                .map(done ->
                        Replies.written(done.index(), new Updated(done.value().modifyIndex(), done.index())));
    }

    /** A pool decides whose secrets a node is given, so {@code node:write} is not enough. */
    @PUT
    @Path("node/{id}/move")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Nodes", summary = "Move a node to another pool")
    @Takes(shape = "{NodePool: string}")
    @Returns(Updated.class)
    public Uni<Response> move(String id, byte[] body) {
        String pool = Body.parse(body).text("NodePool");
        return store.commit(Write.of(draft -> NodePoolRules.move(draft, new NodeId(id), pool)))
                .map(done ->
                        Replies.written(done.index(), new Updated(done.value().modifyIndex(), done.index())));
    }

    @PUT
    @Path("node/{id}/drain")
    @Requires(Permission.WRITE_NODES)
    @Described(tag = "Nodes", summary = "Start a drain, or with no DrainSpec end one")
    @Takes(
            shape = "{DrainSpec: {Deadline: integer, IgnoreSystemJobs: boolean}?, MarkEligible: boolean, "
                    + "Meta: <string>}")
    @Returns(Updated.class)
    public Uni<Response> drain(String id, byte[] body) {
        return store.commit(Write.of(DrainRequest.read(new NodeId(id), Body.parse(body))))
                .map(done ->
                        Replies.written(done.index(), new Updated(done.value().modifyIndex(), done.index())));
    }
}

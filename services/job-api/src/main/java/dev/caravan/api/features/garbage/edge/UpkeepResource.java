package dev.caravan.api.features.garbage.edge;

import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.garbage.Garbage;
import dev.caravan.ledger.garbage.GarbageRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.node.Node;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Instant;

/** This resource serves the requests with which an operator tidies the cluster. */
@Path("/v1")
public class UpkeepResource {
    record Purged(long nodeModifyIndex, long index) {}

    private static final Garbage ANY_DOWN_NODE = new Garbage(Instant.MIN, Instant.MIN, Instant.MAX);

    private final Store store;

    UpkeepResource(Store store) {
        this.store = store;
    }

    /** Unlike Nomad, only a node that is down: the tasks of one that is up would run on with no record. */
    @PUT
    @Path("node/{id}/purge")
    @Requires(Permission.WRITE_NODES)
    @Described(tag = "Nodes", summary = "Forget a node that is down")
    @Returns(Purged.class)
    public Uni<Response> purge(String id) {
        return store.commit(Write.of(draft -> purge(draft, new NodeId(id))))
                .map(done -> Replies.written(done.index(), new Purged(done.index(), done.index())));
    }

    /** A summary is counted from the allocations at each read, so it is never out of step. */
    @PUT
    @Path("system/reconcile/summaries")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Operations", summary = "Changes nothing, since summaries are counted at each read")
    public Response reconcile() {
        return Response.ok().build();
    }

    private static Node purge(Draft draft, NodeId id) {
        Node node = draft.state().node(id).orElseThrow(() -> Refusal.notFound("node"));
        if (GarbageRules.collectNode(draft, ANY_DOWN_NODE, id) == 0) {
            throw Refusal.invalid("node " + node.name() + " is not down, or its allocations have not all ended:"
                    + " drain it, stop its agent, and purge it once it is down");
        }
        return node;
    }
}

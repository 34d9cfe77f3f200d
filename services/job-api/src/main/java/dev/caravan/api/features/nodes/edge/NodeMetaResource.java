package dev.caravan.api.features.nodes.edge;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.Body;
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
import dev.caravan.ledger.nodes.NodeMetaRules;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeMeta;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * This resource serves {@code node meta read} and {@code apply}. Unlike the other client routes, these need no agent.
 */
@Path("/v1")
public class NodeMetaResource {
    private static final String PATH = "client/metadata";

    /** @param dynamic null stands for a key that is unset */
    record View(
            Map<String, String> meta,
            Map<String, @Nullable String> dynamic,
            @JsonProperty("Static") Map<String, String> declared) {
        static View of(NodeMeta meta) {
            var dynamic = new TreeMap<String, @Nullable String>(meta.set());
            meta.unset().forEach(key -> dynamic.put(key, null));
            return new View(meta.effective(), dynamic, meta.declared());
        }
    }

    private final Store store;
    private final Reads reads;

    NodeMetaResource(Store store, Reads reads) {
        this.store = store;
        this.reads = reads;
    }

    @GET
    @Path(PATH)
    @Requires(Permission.READ_NODES)
    @Described(tag = "Nodes", summary = "Read a node's metadata", query = "@wait node_id")
    @Returns(View.class)
    public Uni<Response> read(@BeanParam Query query) {
        NodeId id = named(query.text("node_id"));
        return reads.one(
                query,
                Watch.one(Kind.NODE, id.value(), Node::modifyIndex),
                state -> View.of(state.metaOf(state.node(id).orElseThrow(() -> Refusal.notFound("node")))));
    }

    @PUT
    @Path(PATH)
    @Requires(Permission.WRITE_NODES)
    @Described(tag = "Nodes", summary = "Set a node's metadata; null unsets a key", query = "node_id")
    @Takes(shape = "{NodeID: string, Meta: <string?>}")
    @Returns(View.class)
    public Uni<Response> apply(@BeanParam Query query, byte[] body) {
        Body request = Body.parse(body);
        NodeId id = named(request.text("NodeID").isEmpty() ? query.text("node_id") : request.text("NodeID"));
        var set = new TreeMap<String, String>();
        var unset = new TreeSet<String>();
        request.object("Meta").json().forEachEntry((key, value) -> {
            if (value.isNull()) {
                unset.add(key);
            } else if (value.isTextual()) {
                set.put(key, value.asText());
            } else {
                throw Refusal.invalid("Meta." + key + ": must be a string, or null to unset it");
            }
        });
        return store.commit(Write.of(draft -> NodeMetaRules.apply(draft, id, set, unset)))
                .map(done -> Replies.written(done.index(), View.of(done.value())));
    }

    private static NodeId named(String id) {
        if (id.isEmpty()) {
            throw Refusal.invalid("node_id: name the node that this request is for, as with -node-id");
        }
        return new NodeId(id);
    }
}

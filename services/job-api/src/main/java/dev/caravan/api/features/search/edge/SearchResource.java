package dev.caravan.api.features.search.edge;

import dev.caravan.api.features.search.PrefixSearch;
import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.plumbing.operations.Takes;
import dev.caravan.api.store.Watch;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.function.Predicate;

/** This resource searches by prefix, for {@code nomad status} and shell completion. */
@Path("/v1")
public class SearchResource {
    private final Reads reads;

    SearchResource(Reads reads) {
        this.reads = reads;
    }

    @PUT
    @Path("search")
    @Requires(value = Permission.KNOWN_NAMESPACES, traits = AccessRule.Trait.ONLY_ASKS)
    @Described(tag = "Cluster", summary = "Find ids by their start", query = "namespace")
    @Takes(shape = "{Prefix: string, Context: string}")
    @Returns(PrefixSearch.class)
    public Uni<Response> search(@BeanParam Query query, byte[] body) {
        Body request = Body.parse(body);
        String context = request.has("Context") ? request.text("Context") : "all";
        String prefix = request.text("Prefix");
        Predicate<String> namespaces = query.namespaces();
        return reads.one(
                query,
                Watch.ANY_COMMIT,
                state -> PrefixSearch.of(
                        state, context, prefix, namespaces, query.caller().access()));
    }
}

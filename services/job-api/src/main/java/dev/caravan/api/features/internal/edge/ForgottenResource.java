package dev.caravan.api.features.internal.edge;

import dev.caravan.api.features.internal.StrictJson;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.Store;
import dev.caravan.events.internal.ForgottenReport;
import dev.caravan.events.internal.InternalPaths;
import dev.caravan.ledger.allocations.ForgottenRules;
import dev.caravan.ledger.state.Refusal;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;

/** This resource takes a node's report of what a restored database has forgotten. */
@Path(InternalPaths.ROOT)
public class ForgottenResource {
    private static final int MAX_BYTES = 2 << 20;

    private final Store store;

    ForgottenResource(Store store) {
        this.store = store;
    }

    @PUT
    @Path(ForgottenReport.PATH)
    @Requires(Permission.SERVICE_OR_NODE)
    public Uni<Response> report(@BeanParam Query query, byte[] body) {
        if (body.length > MAX_BYTES) {
            throw Refusal.invalid("a report of forgotten allocations is limited to " + MAX_BYTES + " bytes");
        }
        ForgottenReport report = StrictJson.read(body, ForgottenReport.class);
        query.caller().requireNode(report.node());
        return store.commit(Write.of(draft -> ForgottenRules.accept(draft, report)))
                .map(done -> Replies.json(done.value()).build());
    }
}

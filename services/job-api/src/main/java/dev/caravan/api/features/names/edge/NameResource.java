package dev.caravan.api.features.names.edge;

import dev.caravan.api.features.internal.StrictJson;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.events.internal.InternalPaths;
import dev.caravan.events.internal.NameRequest;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.names.ServiceNameKey;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Optional;

/** This resource tells consul-sync and agents which names their allocations may use in Consul. */
@Path(InternalPaths.ROOT)
public class NameResource {
    private final Reads reads;
    private final NameGuard guard;

    NameResource(Reads reads, NameGuard guard) {
        this.reads = reads;
        this.guard = guard;
    }

    @PUT
    @Path(NameRequest.PATH)
    @Requires(Permission.SERVICE_OR_NODE)
    public Uni<Response> decide(@BeanParam Query query, byte[] body) {
        List<NameRequest.Use> uses = StrictJson.read(body, NameRequest.class).uses();
        if (uses.size() > NameRequest.MAX_USES
                || !uses.stream().allMatch(it -> ServiceNameKey.of(it.name()).equals(Optional.of(it.name())))) {
            throw Refusal.invalid("Uses: at most " + NameRequest.MAX_USES + ", each of a name in lower case");
        }
        Caller caller = query.caller();
        return reads.latest()
                .map(state -> uses.stream()
                        .filter(use -> state.allocation(use.allocation())
                                .filter(it -> caller.speaksFor(it.nodeId()))
                                .isPresent())
                        .toList())
                .chain(guard::decide)
                .map(verdicts -> Replies.json(new NameRequest.Answer(verdicts)).build());
    }
}

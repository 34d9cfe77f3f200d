package dev.caravan.api.features.identity.edge;

import dev.caravan.api.config.edge.Settings;
import dev.caravan.api.features.identity.Issuer;
import dev.caravan.api.features.keys.edge.Keys;
import dev.caravan.api.features.views.Strict;
import dev.caravan.api.plumbing.acl.routes.Permission;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.api.store.edge.Store;
import dev.caravan.events.internal.IdentityRequest;
import dev.caravan.events.internal.InternalPaths;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Instant;

/** Signs workload identities for agents. */
@Path(InternalPaths.ROOT)
public class IdentityResource {
    private final Store store;
    private final Reads reads;
    private final Blobs blobs;
    private final Keys keys;
    private final Issuer issuer;

    IdentityResource(Store store, Reads reads, Blobs blobs, Keys keys, Settings cluster, IdentitySettings settings) {
        this.store = store;
        this.reads = reads;
        this.blobs = blobs;
        this.keys = keys;
        issuer = new Issuer(
                cluster.region(), settings.issuer(), new Issuer.Terms(settings.vaultAudience(), settings.vaultTtl()));
    }

    @PUT
    @Path(IdentityRequest.PATH)
    @Requires(Permission.SERVICE_OR_NODE)
    public Uni<Response> sign(byte[] body) {
        IdentityRequest request = Strict.read(body, IdentityRequest.class);
        return reads.latest()
                .map(state -> Issuer.admit(request, state))
                .chain(allocation -> blobs.spec(allocation.specHash())
                        .map(job -> issuer.claims(allocation, job, request.task(), request.name(), Instant.now())))
                .chain(claims -> keys.with(keyring -> Issuer.sign(claims, store.state(), keyring)))
                .map(signed -> Replies.json(signed).build());
    }
}

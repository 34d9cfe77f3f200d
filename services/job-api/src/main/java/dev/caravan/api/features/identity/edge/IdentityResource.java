package dev.caravan.api.features.identity.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.features.identity.Claims;
import dev.caravan.api.features.identity.IdentityVerifier;
import dev.caravan.api.features.identity.Issuer;
import dev.caravan.api.features.internal.StrictJson;
import dev.caravan.api.features.keys.edge.KeyringProvider;
import dev.caravan.api.features.names.edge.NameGuard;
import dev.caravan.api.plumbing.acl.AuthenticatedTask;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.api.store.edge.Store;
import dev.caravan.events.internal.IdentityRequest;
import dev.caravan.events.internal.InternalPaths;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.workload.Workload;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Instant;

/** This resource signs workload identities for agents. */
@Path(InternalPaths.ROOT)
public class IdentityResource {
    private final Store store;
    private final Reads reads;
    private final Blobs blobs;
    private final KeyringProvider keys;
    private final Issuer issuer;
    private final NameGuard names;

    IdentityResource(
            Store store,
            Reads reads,
            Blobs blobs,
            KeyringProvider keys,
            NameGuard names,
            JobApiConfig cluster,
            IdentitySettings settings) {
        this.store = store;
        this.reads = reads;
        this.blobs = blobs;
        this.keys = keys;
        this.names = names;
        issuer = new Issuer(
                cluster.region(),
                settings.issuer(),
                new Issuer.Terms(settings.vaultAudience(), settings.vaultTtl()),
                new Issuer.Terms(settings.consulTaskAudience(), settings.consulTaskTtl()),
                new Issuer.Terms(settings.consulServiceAudience(), settings.consulServiceTtl()));
    }

    @Produces
    @Singleton
    static AuthenticatedTask.Verifier verifier() {
        return new IdentityVerifier();
    }

    @PUT
    @Path(IdentityRequest.PATH)
    @Requires(Permission.SERVICE_OR_NODE)
    public Uni<Response> sign(byte[] body) {
        IdentityRequest request = StrictJson.read(body, IdentityRequest.class);
        return reads.latest()
                .map(state -> Issuer.admit(request, state))
                .chain(allocation -> blobs.spec(allocation.specHash())
                        .map(job -> new Workload(
                                job,
                                allocation,
                                store.state().node(allocation.nodeId()).orElseThrow(() -> Refusal.notFound("node")))))
                .map(workload -> issuer.claims(workload, request.task(), request.name(), Instant.now()))
                .call(this::requireOwnService)
                .chain(claims -> keys.with(keyring -> Issuer.sign(claims, store.state(), keyring)))
                .map(signed -> Replies.json(signed).build());
    }

    /** Consul turns a service's identity into the right to act as that service. */
    private Uni<Void> requireOwnService(Claims claims) {
        String service = claims.service();
        return service == null ? Uni.createFrom().voidItem() : names.requireUsable(claims.allocation(), service);
    }
}

package dev.caravan.api.features.identity.edge;

import dev.caravan.api.features.identity.WellKnown;
import dev.caravan.api.features.keys.edge.KeyringProvider;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.keys.SigningKeyRules;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.kind.Kind;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;

/** This resource serves what verifiers of workload identities read. It is public. */
@Path("/.well-known")
public class WellKnownResource {
    private final Store store;
    private final Reads reads;
    private final KeyringProvider keys;
    private final IdentitySettings settings;

    WellKnownResource(Store store, Reads reads, KeyringProvider keys, IdentitySettings settings) {
        this.store = store;
        this.reads = reads;
        this.keys = keys;
        this.settings = settings;
    }

    /** Vault refuses to be set up with an empty set, so the first key is made now if there is none. */
    @GET
    @Path("jwks.json")
    @Requires(Permission.PUBLIC_PAGE)
    public Uni<Response> keySet(@BeanParam Query query) {
        Uni<Boolean> ready = SigningKeyRules.active(store.state()).isPresent()
                ? Uni.createFrom().item(true)
                : keys.with(_ -> true);
        return ready.chain(() -> reads.one(query, Watch.all(Kind.SIGNING_KEY), WellKnown::keySet));
    }

    @GET
    @Path("openid-configuration")
    @Requires(Permission.PUBLIC_PAGE)
    public Response discovery() {
        String issuer = settings.issuer()
                .orElseThrow(() -> new Refusal(
                        Refusal.Reason.NOT_FOUND, "OpenID discovery is off: set caravan.identity.issuer on job-api"));
        return Replies.json(WellKnown.discovery(issuer)).build();
    }
}

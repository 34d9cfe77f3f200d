package dev.caravan.api.features.keys.edge;

import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.keys.SigningKeyRules;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.keys.SigningKey;
import dev.caravan.model.kind.Kind;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.Map;
import java.util.Optional;

/** This resource serves {@code nomad operator root keyring}. */
@Path("/v1")
public class KeyringResource {
    /** @param encryptedWith which key of the key file */
    record KeyView(
            String keyId,
            String algorithm,
            String state,
            String encryptedWith,
            long createIndex,
            long modifyIndex,
            long createTime) {
        static KeyView of(SigningKey key, boolean active) {
            return new KeyView(
                    key.id(),
                    "aes256-gcm",
                    active ? "active" : "inactive",
                    key.privateKey().keyId(),
                    key.createIndex(),
                    key.createIndex(),
                    key.createTime());
        }
    }

    private final Store store;
    private final Reads reads;
    private final KeyringProvider keys;

    KeyringResource(Store store, Reads reads, KeyringProvider keys) {
        this.store = store;
        this.reads = reads;
        this.keys = keys;
    }

    @GET
    @Path("operator/keyring/keys")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Operations", summary = "List the keys that sign workload identities", query = "@wait")
    @Returns(value = KeyView.class, shape = "[$]")
    public Uni<Response> list(@BeanParam Query query) {
        return reads.one(query, Watch.all(Kind.SIGNING_KEY), state -> {
            Optional<SigningKey> active = SigningKeyRules.active(state);
            return state.table(Kind.SIGNING_KEY)
                    .all()
                    .map(key -> KeyView.of(key, active.equals(Optional.of(key))))
                    .toList();
        });
    }

    @PUT
    @Path("operator/keyring/rotate")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Operations", summary = "Sign with a new key")
    @Returns(value = KeyView.class, shape = "{Key: $}")
    public Uni<Response> rotate(@BeanParam Query query) {
        if (!query.text("publish_time").matches("0?")) {
            throw Refusal.invalid("publish_time: not supported; a new key signs at once");
        }
        return keys.rotate().map(done -> Replies.written(done.index(), Map.of("Key", KeyView.of(done.value(), true))));
    }

    @DELETE
    @Path("operator/keyring/key/{id}")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Operations", summary = "Delete a key", query = "force:boolean")
    public Uni<Response> remove(String id, @BeanParam Query query) {
        boolean force = query.flag("force", false);
        return store.commit(Write.of(draft -> SigningKeyRules.remove(draft, id, force)))
                .map(done -> Replies.written(done.index(), Map.of()));
    }
}

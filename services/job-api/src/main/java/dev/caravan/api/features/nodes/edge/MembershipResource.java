package dev.caravan.api.features.nodes.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.plumbing.acl.TokenSecrets;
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
import dev.caravan.jobspec.schema.Durations;
import dev.caravan.ledger.membership.JoinTokenRules;
import dev.caravan.ledger.membership.RevocationRules;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.JoinToken;
import dev.caravan.model.node.NodePool;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** This resource serves join tokens, and revokes nodes. */
@Path("/v1")
public class MembershipResource {
    /** @param secretId empty except in the reply that makes the token */
    record JoinTokenView(String id, String secretId, String nodePool, Instant createTime, Instant expirationTime) {
        static JoinTokenView of(JoinToken token, String secret) {
            return new JoinTokenView(token.id(), secret, token.nodePool(), token.createTime(), token.expirationTime());
        }
    }

    /** @param deletedJoinTokens their ids */
    record Revoked(
            List<String> deletedJoinTokens, boolean configuredJoinTokenRetired, long nodeModifyIndex, long index) {}

    private static final Duration USUAL_LIFE = Duration.ofHours(1);

    private final Store store;
    private final Reads reads;
    private final JobApiConfig settings;

    MembershipResource(Store store, Reads reads, JobApiConfig settings) {
        this.store = store;
        this.reads = reads;
        this.settings = settings;
    }

    @PUT
    @Path("node/{id}/revoke")
    @Requires(Permission.WRITE_NODES)
    @Described(tag = "Nodes", summary = "Shut a node out for good, and retire the join tokens that it held")
    @Takes(shape = "{KeepJoinToken: boolean}")
    @Returns(Revoked.class)
    public Uni<Response> revoke(String id, byte[] body) {
        boolean keep = Body.parse(body).flag("KeepJoinToken");
        Optional<String> configured = settings.joinToken().map(TokenSecrets::hash);
        return store.commit(Write.of(draft -> RevocationRules.revoke(draft, new NodeId(id), configured, keep)))
                .map(done -> Replies.written(
                        done.index(),
                        new Revoked(
                                done.value().deletedTokens().stream()
                                        .map(JoinToken::id)
                                        .toList(),
                                done.value().configuredTokenRetired(),
                                done.value().node().modifyIndex(),
                                done.index())));
    }

    @GET
    @Path("node/join-tokens")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Nodes", summary = "List join tokens", query = "@list")
    @Returns(value = JoinTokenView.class, shape = "[$]")
    public Uni<Response> list(@BeanParam Query query) {
        Page.Request page = query.page();
        String prefix = query.prefix();
        return reads.list(
                query,
                Watch.all(Kind.JOIN_TOKEN),
                state -> Page.of(
                        state.table(Kind.JOIN_TOKEN)
                                .all()
                                .filter(it -> it.id().startsWith(prefix))
                                .map(it -> JoinTokenView.of(it, "")),
                        JoinTokenView::id,
                        it -> it,
                        page));
    }

    @PUT
    @Path("node/join-tokens")
    @Requires(Permission.MANAGEMENT)
    @Described(
            tag = "Nodes",
            summary = "Make a join token, for the pool default and an hour unless the body says otherwise")
    @Takes(shape = "{NodePool: string, TTL: string}")
    @Returns(JoinTokenView.class)
    public Uni<Response> create(@BeanParam Query query, byte[] bytes) {
        if (settings.token().isEmpty()) {
            throw Refusal.invalid("job-api has no caravan.token, so any node may join without a token: set that first");
        }
        Body body = Body.parse(bytes);
        String pool = body.text("NodePool").isEmpty() ? NodePool.DEFAULT : body.text("NodePool");
        Duration life = body.text("TTL").isEmpty()
                ? USUAL_LIFE
                : Durations.parse(body.text("TTL"))
                        .orElseThrow(() -> Refusal.invalid("TTL: must be a duration, such as 8h"));
        return store.commit(Write.of(draft -> JoinTokenRules.create(draft, pool, life)))
                .map(done -> {
                    query.setAuditTarget("", done.value().token().id());
                    return Replies.written(
                            done.index(),
                            JoinTokenView.of(done.value().token(), done.value().secret()));
                });
    }

    @DELETE
    @Path("node/join-token/{id}")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Nodes", summary = "Delete a join token")
    @Returns(JoinTokenView.class)
    public Uni<Response> delete(String id) {
        return store.commit(Write.of(draft -> JoinTokenRules.delete(draft, id)))
                .map(done -> Replies.written(done.index(), JoinTokenView.of(done.value(), "")));
    }
}

package dev.caravan.api.features.acl.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.features.acl.AclViews;
import dev.caravan.api.features.acl.TokenRequest;
import dev.caravan.api.features.acl.TokenRules;
import dev.caravan.api.features.acl.TokenRules.Issued;
import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.plumbing.http.Page;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.NamedSchema;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.plumbing.operations.Takes;
import dev.caravan.api.store.Watch;
import dev.caravan.events.trust.NodeToken;
import dev.caravan.ledger.membership.RevocationRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.OneTimeToken;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.kind.Kind;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.Map;

/** This resource serves ACL tokens. */
@Path("/v1")
public class TokenResource {
    @NamedSchema(AclViews.TokenView.class)
    interface Token {}

    record OneTime(String accessorId, String oneTimeSecretId, Instant expiresAt) {}

    private static final Watch WATCH = Watch.all(Kind.ACL_TOKEN);

    private final AclWriter acls;
    private final Reads reads;
    private final JobApiConfig settings;

    TokenResource(AclWriter acls, Reads reads, JobApiConfig settings) {
        this.acls = acls;
        this.reads = reads;
        this.settings = settings;
    }

    @PUT
    @Path("acl/bootstrap")
    @Requires(Permission.PUBLIC)
    @Described(tag = "Access control", summary = "Make the first management token")
    @Takes(shape = "{BootstrapSecret: string}")
    @Returns(Token.class)
    public Uni<Response> bootstrap(@BeanParam Query query, byte[] body) {
        String chosen = Body.parse(body).text("BootstrapSecret");
        long reset = settings.acl().bootstrapResetIndex();
        return acls.commit(draft -> shown(query, draft, TokenRules.bootstrap(draft, chosen, reset)));
    }

    @GET
    @Path("acl/tokens")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Access control", summary = "List tokens", query = "@list global:boolean")
    @Returns(value = Token.class, shape = "[$]")
    public Uni<Response> list(@BeanParam Query query) {
        acls.requireEnabled();
        Page.Request page = query.page();
        String prefix = query.prefix();
        boolean onlyGlobal = query.flag("global", false);
        return reads.list(query, WATCH, state -> {
            var found = state.table(Kind.ACL_TOKEN)
                    .all()
                    .filter(it -> it.accessorId().startsWith(prefix) && (it.global() || !onlyGlobal))
                    .map(it -> AclViews.of(state, it, ""));
            return Page.oldestFirst(found, it -> it.createIndex(), it -> it.accessorId(), it -> it, page);
        });
    }

    @GET
    @Path("acl/token/self")
    @Requires(Permission.ANY_CALLER)
    @Described(tag = "Access control", summary = "Read the caller's token", query = "@wait")
    @Returns(Token.class)
    public Uni<Response> self(@BeanParam Query query) {
        return reads.one(query, WATCH, state -> {
            Caller caller = query.caller();
            AclToken token = caller.token();
            if (token != null) {
                return AclViews.of(state, token, query.permit().secret());
            }
            return switch (caller.type()) {
                case UNCHECKED -> AclViews.DISABLED;
                case ANONYMOUS -> AclViews.ANONYMOUS;
                default -> throw Access.denied("a workload identity is not a token");
            };
        });
    }

    @GET
    @Path("acl/token/{accessor}")
    @Requires(Permission.OWN_TOKEN)
    @Described(tag = "Access control", summary = "Read a token", query = "@wait")
    @Returns(Token.class)
    public Uni<Response> token(String accessor, @BeanParam Query query) {
        acls.requireEnabled();
        String secret = query.caller().id().equals(accessor) ? query.permit().secret() : "";
        return reads.one(query, WATCH, state -> AclViews.of(state, TokenRules.existing(state, accessor), secret));
    }

    @PUT
    @Path("acl/token")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Access control", summary = "Make a token")
    @Takes(TokenRequest.class)
    @Returns(Token.class)
    public Uni<Response> create(@BeanParam Query query, byte[] bytes) {
        Body body = Body.parse(bytes);
        if (!body.text("AccessorID").isEmpty() || !body.text("SecretID").isEmpty()) {
            throw Refusal.invalid(
                    "AccessorID and SecretID: a new token's are random; to change one, name it in the URL");
        }
        TokenRequest request = TokenRequest.read(body);
        var lifetimes = new TokenRules.Lifetimes(
                settings.acl().tokenMinTtl(), settings.acl().tokenMaxTtl());
        return acls.commit(draft -> shown(query, draft, TokenRules.create(draft, request, lifetimes)));
    }

    @PUT
    @Path("acl/token/{accessor}")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Access control", summary = "Change a token")
    @Takes(TokenRequest.class)
    @Returns(Token.class)
    public Uni<Response> update(String accessor, byte[] bytes) {
        Body body = Body.parse(bytes);
        body.requireAgrees("AccessorID", accessor);
        TokenRequest request = TokenRequest.read(body);
        return acls.commit(draft -> AclViews.of(draft.state(), TokenRules.update(draft, accessor, request), ""));
    }

    @DELETE
    @Path("acl/token/{accessor}")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Access control", summary = "Delete a token")
    @Returns(Token.class)
    public Uni<Response> delete(String accessor) {
        return acls.commit(draft -> AclViews.of(draft.state(), TokenRules.delete(draft, accessor), ""));
    }

    @PUT
    @Path("acl/token/onetime")
    @Requires(Permission.ANY_TOKEN)
    @Described(tag = "Access control", summary = "Make a secret that can be exchanged once for the caller's token")
    @Returns(value = OneTime.class, shape = "{Index: integer, OneTimeToken: $}")
    public Uni<Response> oneTime(@BeanParam Query query) {
        String accessor = query.caller().id();
        String secret = query.permit().secret();
        return acls.commit(draft -> {
            Issued<OneTimeToken> issued = TokenRules.oneTime(draft, accessor, secret);
            var view = new OneTime(accessor, issued.secret(), issued.token().expiresAt());
            return Map.of("Index", draft.index(), "OneTimeToken", view);
        });
    }

    @PUT
    @Path("acl/token/onetime/exchange")
    @Requires(Permission.PUBLIC)
    @Described(tag = "Access control", summary = "Exchange such a secret")
    @Takes(shape = "{OneTimeSecretID: string}")
    @Returns(value = Token.class, shape = "{Index: integer, Token: $}")
    public Uni<Response> exchange(@BeanParam Query query, byte[] body) {
        String key = Body.parse(body).text("OneTimeSecretID");
        return acls.commit(
                draft -> Map.of("Index", draft.index(), "Token", shown(query, draft, TokenRules.exchange(draft, key))));
    }

    /** A consul-sync that runs on the node needs this token. */
    @PUT
    @Path("acl/node-token/{id}")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Access control", summary = "Get a node's token, for a consul-sync on it")
    @Returns(shape = "{Token: string}")
    public Uni<Response> ofNode(String id) {
        acls.requireEnabled();
        return reads.latest().map(state -> {
            RevocationRules.requireNotRevoked(state, new NodeId(id));
            NodeId node = state.node(new NodeId(id))
                    .orElseThrow(() -> Refusal.notFound("node"))
                    .id();
            String token = NodeToken.issue(settings.token().orElseThrow(), node).text();
            return Replies.json(Map.of("Token", token)).build();
        });
    }

    private static AclViews.TokenView shown(Query query, Draft draft, Issued<AclToken> issued) {
        query.setAuditTarget("", issued.token().accessorId());
        return AclViews.of(draft.state(), issued.token(), issued.secret());
    }
}

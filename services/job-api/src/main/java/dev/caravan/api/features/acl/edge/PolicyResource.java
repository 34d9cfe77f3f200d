package dev.caravan.api.features.acl.edge;

import dev.caravan.api.features.acl.AclPolicyRules;
import dev.caravan.api.features.acl.AclViews;
import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.plumbing.http.Page;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.NamedSchema;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.plumbing.operations.Takes;
import dev.caravan.api.store.Watch;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.kind.Kind;
import io.smallrye.common.annotation.Blocking;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.Optional;
import java.util.function.Function;

/** This resource serves policies and roles. A client token sees those that it holds. */
@Path("/v1")
public class PolicyResource {
    @NamedSchema(value = AclViews.PolicyLink.class, shape = "{Name: string, Description: string, Policies: [$]}")
    interface RoleRequest {}

    private static final Watch POLICIES = Watch.all(Kind.ACL_POLICY);
    private static final Watch ROLES = Watch.all(Kind.ACL_ROLE);

    private final AclWriter acls;
    private final Reads reads;

    PolicyResource(AclWriter acls, Reads reads) {
        this.acls = acls;
        this.reads = reads;
    }

    @GET
    @Path("acl/policies")
    @Requires(Permission.ANY_CALLER)
    @Described(tag = "Access control", summary = "List policies", query = "@list")
    @Returns(value = AclViews.PolicyView.class, shape = "[$]")
    public Uni<Response> policies(@BeanParam Query query) {
        acls.requireEnabled();
        Page.Request page = query.page();
        String prefix = query.prefix();
        return reads.list(query, POLICIES, state -> {
            Caller caller = query.caller();
            var found = (caller.access().isManagement()
                            ? state.table(Kind.ACL_POLICY).all()
                            : caller.policies().stream())
                    .filter(it -> it.name().startsWith(prefix));
            return Page.of(found, AclPolicy::name, it -> AclViews.of(it, false), page);
        });
    }

    @GET
    @Path("acl/policy/self")
    @Requires(Permission.ANY_CALLER)
    @Described(tag = "Access control", summary = "List the caller's policies", query = "@wait")
    @Returns(value = AclViews.PolicyView.class, shape = "[$]")
    public Uni<Response> own(@BeanParam Query query) {
        acls.requireEnabled();
        return reads.one(
                query,
                POLICIES,
                _ -> query.caller().policies().stream()
                        .map(it -> AclViews.of(it, false))
                        .toList());
    }

    @GET
    @Path("acl/policy/{name}")
    @Requires(Permission.OWN_POLICY)
    @Described(tag = "Access control", summary = "Read a policy", query = "@wait")
    @Returns(AclViews.PolicyView.class)
    public Uni<Response> policy(String name, @BeanParam Query query) {
        acls.requireEnabled();
        return reads.one(
                query,
                POLICIES,
                state -> AclViews.of(
                        state.table(Kind.ACL_POLICY).get(name).orElseThrow(() -> Refusal.notFound("ACL policy")),
                        true));
    }

    /** This runs off the event loop, since it evaluates HCL. */
    @PUT
    @Path("acl/policy/{name}")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Access control", summary = "Make or replace a policy")
    @Takes(
            shape = "{Name: string, Description: string, Rules: string, JobACL: {Namespace: string, "
                    + "JobID: string, Group: string, Task: string}}")
    @Returns(AclViews.PolicyView.class)
    @Blocking
    public Uni<Response> putPolicy(String name, byte[] body) {
        acls.requireEnabled();
        return acls.commit(AclPolicyRules.putPolicy(name, Body.parse(body)).andThen(it -> AclViews.of(it, true)));
    }

    @DELETE
    @Path("acl/policy/{name}")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Access control", summary = "Delete a policy")
    public Uni<Response> deletePolicy(String name) {
        return acls.commit(draft -> AclPolicyRules.deletePolicy(draft, name));
    }

    @GET
    @Path("acl/roles")
    @Requires(Permission.ANY_CALLER)
    @Described(tag = "Access control", summary = "List roles", query = "@list")
    @Returns(value = AclViews.RoleView.class, shape = "[$]")
    public Uni<Response> roles(@BeanParam Query query) {
        acls.requireEnabled();
        Page.Request page = query.page();
        String prefix = query.prefix();
        return reads.list(query, ROLES, state -> {
            var found = state.table(Kind.ACL_ROLE).startingWith(prefix).filter(it -> maySee(query.caller(), it));
            return Page.of(found, AclRole::id, AclViews::of, page);
        });
    }

    @GET
    @Path("acl/role/{id}")
    @Requires(Permission.ANY_TOKEN)
    @Described(tag = "Access control", summary = "Read a role", query = "@wait")
    @Returns(AclViews.RoleView.class)
    public Uni<Response> role(String id, @BeanParam Query query) {
        return role(query, state -> state.table(Kind.ACL_ROLE).get(id));
    }

    @GET
    @Path("acl/role/name/{name}")
    @Requires(Permission.ANY_TOKEN)
    @Described(tag = "Access control", summary = "Read a role by its name", query = "@wait")
    @Returns(AclViews.RoleView.class)
    public Uni<Response> roleNamed(String name, @BeanParam Query query) {
        return role(query, state -> AclPolicyRules.roleNamed(state, name));
    }

    @PUT
    @Path("acl/role")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Access control", summary = "Make a role")
    @Takes(RoleRequest.class)
    @Returns(AclViews.RoleView.class)
    public Uni<Response> createRole(@BeanParam Query query, byte[] bytes) {
        Body body = Body.parse(bytes);
        query.setAuditTarget("", body.text("Name"));
        return acls.commit(AclPolicyRules.putRole(body.text("ID"), body).andThen(AclViews::of));
    }

    @PUT
    @Path("acl/role/{id}")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Access control", summary = "Change a role")
    @Takes(RoleRequest.class)
    @Returns(AclViews.RoleView.class)
    public Uni<Response> updateRole(String id, byte[] body) {
        return acls.commit(AclPolicyRules.putRole(id, Body.parse(body)).andThen(AclViews::of));
    }

    @DELETE
    @Path("acl/role/{id}")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Access control", summary = "Delete a role")
    @Returns(AclViews.RoleView.class)
    public Uni<Response> deleteRole(String id) {
        return acls.commit(draft -> AclViews.of(AclPolicyRules.deleteRole(draft, id)));
    }

    private Uni<Response> role(Query query, Function<State, Optional<AclRole>> find) {
        acls.requireEnabled();
        return reads.one(query, ROLES, state -> {
            AclRole role = find.apply(state).orElseThrow(() -> Refusal.notFound("ACL role"));
            if (!maySee(query.caller(), role)) {
                throw Access.denied("this needs a management token, or that role");
            }
            return AclViews.of(role);
        });
    }

    private static boolean maySee(Caller caller, AclRole role) {
        AclToken token = caller.token();
        return token != null && (token.management() || token.roles().contains(role.id()));
    }
}

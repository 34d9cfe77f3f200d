package dev.caravan.api.features.internal.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.features.formats.edge.FormatKeeper;
import dev.caravan.api.features.internal.NodeRequestChecks;
import dev.caravan.api.features.internal.StrictJson;
import dev.caravan.api.features.names.edge.NameGuard;
import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.api.store.edge.Store;
import dev.caravan.events.internal.InternalPaths;
import dev.caravan.events.internal.LeaseRequest;
import dev.caravan.events.internal.NameRequest;
import dev.caravan.events.internal.NodeRegistration;
import dev.caravan.events.internal.ShutdownDrain;
import dev.caravan.events.trust.NodeToken;
import dev.caravan.ledger.membership.Invitation;
import dev.caravan.ledger.membership.MembershipRules;
import dev.caravan.ledger.nodes.DrainRules;
import dev.caravan.ledger.publish.Assignments;
import dev.caravan.ledger.publish.SchedulerView;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.node.Node;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** This resource serves the other services: snapshots, specifications, node registration and the lease. */
@Path(InternalPaths.ROOT)
public class InternalResource {
    private final Store store;
    private final Blobs blobs;
    private final SchedulerLeases leases;
    private final FormatKeeper formats;
    private final String region;
    private final Optional<String> token;
    private final Set<String> joinPools;
    private final NameGuard names;

    InternalResource(
            Store store,
            Blobs blobs,
            SchedulerLeases leases,
            FormatKeeper formats,
            JobApiConfig settings,
            NameGuard names) {
        this.names = names;
        this.store = store;
        this.blobs = blobs;
        this.leases = leases;
        this.formats = formats;
        this.region = settings.region();
        this.token = settings.token();
        this.joinPools = settings.joinPools();
    }

    @GET
    @Path(InternalPaths.CLUSTER)
    @Requires(Permission.SERVICE)
    public Response cluster(@BeanParam Query query) {
        requireService(query);
        return Replies.streamed(SchedulerView.of(latest().await().indefinitely()));
    }

    @GET
    @Path(InternalPaths.ASSIGNMENTS)
    @Requires(Permission.SERVICE_OR_NODE)
    public Response assignments(@BeanParam Query query) {
        Set<NodeId> nodes = askedNodes(query);
        admitReader(query, nodes);
        State state = latest().await().indefinitely();
        return withGuardHeader(Response.fromResponse(Replies.streamed(Assignments.snapshot(state, nodes))), state);
    }

    @GET
    @Path(InternalPaths.REVISIONS)
    @Requires(Permission.SERVICE_OR_NODE)
    public Response revisions(@BeanParam Query query) {
        Set<NodeId> nodes = askedNodes(query);
        admitReader(query, nodes);
        State state = latest().await().indefinitely();
        return withGuardHeader(
                Replies.json(Assignments.revisions(state, nodes)).header(FormatLevel.HEADER, state.formatLevel()),
                state);
    }

    @GET
    @Path(InternalPaths.SPECS + "/{hash}")
    @Requires(Permission.SERVICE_OR_NODE)
    public Uni<Response> spec(String hash, @BeanParam Query query) {
        if (!hash.chars().allMatch(HexFormat::isHexDigit)) {
            throw Refusal.notFound("specification");
        }
        var spec = new SpecHash(hash);
        Caller caller = query.caller();
        // Its assignment may have come from a replica that is ahead of this one.
        Uni<State> known = NodeRequestChecks.mayRead(caller, spec, store.state())
                ? Uni.createFrom().item(store.state())
                : latest().invoke(state -> {
                    if (!NodeRequestChecks.mayRead(caller, spec, state)) {
                        throw Access.denied("no allocation of this node is of that job");
                    }
                });
        return known.chain(() -> blobs.get(spec)).map(json -> Replies.json(json).build());
    }

    @PUT
    @Path(InternalPaths.NODES)
    @Requires(Permission.JOIN)
    public Uni<Response> register(@BeanParam Query query, byte[] body) {
        NodeRegistration request = NodeRequestChecks.read(body);
        NodeId id = request.node().id();
        Invitation invitation =
                NodeRequestChecks.invitation(query.caller(), query.permit().secret(), joinPools);
        String format = query.header(FormatLevel.HEADER);
        String own = token.map(it -> NodeToken.issue(it, id).text()).orElse("");
        return store.commit(Write.of(draft -> {
                    long session =
                            MembershipRules.register(draft, request, invitation).session();
                    // A refusal here undoes the registration, whose secret has shown who is asking.
                    formats.admit("node-agent " + request.node().name(), format);
                    return new NodeRegistration.Accepted(
                            draft.state().cluster(), draft.state().timeline(), region, session, own);
                }))
                .map(done -> Replies.json(done.value())
                        .header(FormatLevel.HEADER, store.state().formatLevel())
                        .build());
    }

    @PUT
    @Path(ShutdownDrain.PATH)
    @Requires(Permission.SERVICE_OR_NODE)
    public Uni<Response> shutdownDrain(@BeanParam Query query, byte[] body) {
        ShutdownDrain request = StrictJson.read(body, ShutdownDrain.class);
        query.caller().requireNode(request.node());
        ShutdownDrain.Terms terms = request.terms();
        return store.commit(Write.of(draft -> terms == null
                        ? DrainRules.endAfterShutdown(draft, request.node())
                        : DrainRules.beginForShutdown(
                                draft, request.node(), terms.deadline(), terms.ignoreSystemJobs())))
                .map(done -> Replies.json(new ShutdownDrain.Applied(done.value().modifyIndex()))
                        .build());
    }

    @PUT
    @Path(InternalPaths.LEASE)
    @Requires(Permission.SERVICE)
    public Uni<Response> lease(@BeanParam Query query, byte[] body) {
        requireService(query);
        LeaseRequest bid = StrictJson.read(body, LeaseRequest.class);
        formats.admit("scheduler " + bid.url(), query.header(FormatLevel.HEADER));
        return leases.bid(bid).map(answer -> Replies.json(answer).build());
    }

    private Response withGuardHeader(Response.ResponseBuilder reply, State state) {
        return (names.isOn(state) ? reply.header(NameRequest.GUARDED_HEADER, "true") : reply).build();
    }

    /** A stale snapshot would make its reader undo what it has already been told, so there is none without PostgreSQL. */
    private Uni<State> latest() {
        return store.confirmedState();
    }

    /** A reader of one node's assignments is its agent, or a consul-sync that serves that node alone. */
    private void admitReader(Query query, Set<NodeId> nodes) {
        String process = nodes.size() == 1
                ? "node-agent "
                        + store.state()
                                .node(nodes.iterator().next())
                                .map(Node::name)
                                .orElse("of an unknown node")
                : "consul-sync " + query.request().remoteAddress().hostAddress();
        formats.admit(process, query.header(FormatLevel.HEADER));
    }

    /** Empty for all. Fails unless the caller may read them. */
    private static Set<NodeId> askedNodes(Query query) {
        Set<NodeId> nodes = query.request().params().getAll("node").stream()
                .map(NodeId::new)
                .collect(Collectors.toSet());
        if (nodes.isEmpty()) {
            requireService(query);
        }
        nodes.forEach(query.caller()::requireNode);
        return nodes;
    }

    private static void requireService(Query query) {
        if (query.caller().type() != Caller.Type.SERVICE) {
            throw Access.denied("this needs the cluster's token");
        }
    }
}

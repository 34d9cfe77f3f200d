package dev.caravan.api.features.nodes.edge;

import dev.caravan.api.features.disks.DiskClaim;
import dev.caravan.api.features.nodes.AgentConnections;
import dev.caravan.api.plumbing.http.edge.OutgoingTls;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.VertxReplies;
import dev.caravan.api.plumbing.limits.Overloaded;
import dev.caravan.api.store.edge.Store;
import dev.caravan.events.internal.DiskTransfer;
import dev.caravan.ledger.allocations.ForgottenAllocations;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ForgottenAllocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.AgentEndpoint;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeAccess;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.ext.web.RoutingContext;
import io.vertx.httpproxy.HttpProxy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;

/** The agent proxy passes requests for logs, files, statistics, exec and disks on to an agent, WebSockets included. */
@Singleton
class AgentProxy {
    private static final int UPGRADED = 101;

    /** These credentials are for job-api. A node must not learn an operator's, or another node's. */
    private static final List<String> CREDENTIALS =
            List.of("Authorization", "Cookie", "X-Nomad-Token", DiskTransfer.SECRET_HEADER);

    private static final Duration NO_LIMIT = Duration.ZERO;
    private static final Duration DISK_STALL = Duration.ofMinutes(1);

    private final Store store;
    private final HttpClient http;
    private final AgentConnections connections = new AgentConnections();

    AgentProxy(Store store, Vertx vertx, OutgoingTls tls) {
        this.store = store;
        this.http = vertx.createHttpClient(
                tls.calling(new HttpClientOptions().setConnectTimeout(5000)),
                new PoolOptions().setHttp1MaxSize(AgentConnections.MOST).setMaxWaitQueueSize(AgentConnections.MOST));
    }

    void toNamedNode(RoutingContext routing) {
        catchUpAndForward(routing, AgentProxy::namedNode, NO_LIMIT);
    }

    void toNodeOfAllocation(RoutingContext routing) {
        catchUpAndForward(routing, AgentProxy::nodeOfAllocation, NO_LIMIT);
    }

    void toDiskHolder(RoutingContext routing) {
        catchUpAndForward(routing, AgentProxy::diskHolder, DISK_STALL);
    }

    private void catchUpAndForward(
            RoutingContext routing, BiFunction<State, RoutingContext, Node> target, Duration stall) {
        routing.request().pause();
        var context = routing.vertx().getOrCreateContext();
        store.sync()
                .subscribe()
                .with(
                        _ -> context.runOnContext(_ -> forward(routing, target, stall)),
                        failure -> context.runOnContext(_ -> VertxReplies.refuse(routing, 503, failure.getMessage())));
    }

    private void forward(RoutingContext routing, BiFunction<State, RoutingContext, Node> target, Duration stall) {
        HttpServerRequest request = routing.request();
        try {
            Node node = target.apply(store.state(), routing);
            AgentEndpoint agent = store.state()
                    .table(Kind.NODE_ACCESS)
                    .get(node.id().value())
                    .map(NodeAccess::agent)
                    .orElseThrow(() -> Refusal.notFound("an agent on node " + node.name()));
            if (!takeConnection(routing, node.id())) {
                VertxReplies.refuse(routing, 429, new Overloaded("connections to node " + node.name()).getMessage());
                return;
            }
            CREDENTIALS.forEach(request.headers()::remove);
            request.headers().set(AgentEndpoint.TOKEN_HEADER, agent.token());
            var address = SocketAddress.inetSocketAddress(
                    agent.url().getPort(), agent.url().getHost());
            // The proxy's own answer to a failed connection is an empty 502, so connect first.
            http.request(new RequestOptions()
                            .setServer(address)
                            .setSsl("https".equals(agent.url().getScheme()))
                            .setHost(agent.url().getHost())
                            .setPort(agent.url().getPort())
                            .setIdleTimeout(stall.toMillis()))
                    .onFailure(e -> VertxReplies.refuse(
                            routing, 502, "the agent of node %s does not answer at %s".formatted(node.name(), agent)))
                    .onSuccess(connected -> HttpProxy.reverseProxy(http)
                            .originRequestProvider((_, _) -> Future.succeededFuture(connected))
                            .handle(request));
        } catch (Refusal refusal) {
            VertxReplies.refuse(routing, refusal);
        }
    }

    /** The caller has it until the reply ends, or until the WebSocket closes. */
    private boolean takeConnection(RoutingContext routing, NodeId node) {
        String caller = new Query(routing.request()).callerKey();
        if (routing.response().closed() || !connections.take(node, caller)) {
            return false;
        }
        Promise<Void> ended = Promise.promise();
        ChannelFuture closing = VertxReplies.channel(routing).closeFuture();
        ChannelFutureListener onClose = _ -> ended.tryComplete();
        ended.future().onComplete(_ -> {
            var _ = closing.removeListener(onClose);
            connections.release(node, caller);
        });
        var _ = closing.addListener(onClose);
        routing.addEndHandler(_ -> {
            if (routing.response().getStatusCode() != UPGRADED) {
                ended.tryComplete();
            }
        });
        return true;
    }

    private static Node diskHolder(State state, RoutingContext routing) {
        HttpServerRequest request = routing.request();
        return new DiskClaim(
                        new NodeId(Objects.toString(request.getHeader(DiskTransfer.NODE_HEADER), "")),
                        Objects.toString(request.getHeader(DiskTransfer.SECRET_HEADER), ""),
                        new AllocId(Objects.requireNonNull(routing.pathParam("id"))))
                .holder(state);
    }

    private static Node nodeOfAllocation(State state, RoutingContext routing) {
        var id = new AllocId(Objects.requireNonNull(routing.pathParam("id")));
        return state.allocation(id)
                .map(Allocation::nodeId)
                .or(() -> ForgottenAllocations.find(state, id).map(ForgottenAllocation::nodeId))
                .flatMap(state::node)
                .orElseThrow(() -> Refusal.notFound("alloc"));
    }

    private static Node namedNode(State state, RoutingContext routing) {
        String named = routing.request().getParam("node_id", "");
        if (named.isEmpty()) {
            throw Refusal.invalid("node_id: name the node that this request is for");
        }
        return state.node(new NodeId(named)).orElseThrow(() -> Refusal.notFound("node"));
    }
}

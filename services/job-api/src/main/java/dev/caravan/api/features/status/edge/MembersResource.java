package dev.caravan.api.features.status.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import io.vertx.core.net.SocketAddress;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;

/** This resource lists the servers. Replicas know PostgreSQL and not each other, so each lists only itself. */
@Path("/v1")
public class MembersResource {
    record Member(String name, String addr, int port, String status, Map<String, String> tags) {}

    record Members(String serverName, String serverRegion, List<Member> members) {}

    private final String region;

    MembersResource(JobApiConfig settings) {
        this.region = settings.region();
    }

    @GET
    @Path("status/peers")
    @Requires(Permission.PUBLIC)
    @Described(tag = "Cluster", summary = "List this replica's address")
    @Returns(shape = "[string]")
    public Response peers(@BeanParam Query query) {
        return Replies.json(List.of(query.request().localAddress().toString())).build();
    }

    /** The CLI marks as leader the member whose address and {@code port} tag make up {@code status/leader}. */
    @GET
    @Path("agent/members")
    @Requires(Permission.READ_NODES)
    @Described(tag = "Cluster", summary = "List this replica as the one server")
    @Returns(Members.class)
    public Response members(@BeanParam Query query) {
        SocketAddress here = query.request().localAddress();
        var tags = Map.of("role", "nomad", "region", region, "port", Integer.toString(here.port()));
        var self = new Member("caravan." + region, here.hostAddress(), here.port(), "alive", tags);
        return Replies.json(new Members("caravan", region, List.of(self))).build();
    }
}

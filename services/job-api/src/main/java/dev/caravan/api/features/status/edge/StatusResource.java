package dev.caravan.api.features.status.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.store.edge.Store;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;

/** This resource answers what clients ask about the server itself. */
@Path("/v1")
public class StatusResource {
    /** The release of Nomad whose API this is. Clients choose features by it. */
    private static final String API_VERSION = "1.11.3";

    private final Store store;
    private final String region;
    private final boolean acls;

    StatusResource(Store store, JobApiConfig settings) {
        this.store = store;
        this.region = settings.region();
        this.acls = settings.acl().enabled();
    }

    @GET
    @Path("agent/self")
    @Requires(Permission.READ_AGENT)
    @Described(tag = "Cluster", summary = "Describe this replica")
    @Returns(shape = "{config: object, member: object, stats: object}")
    public Uni<Response> self() {
        var config = Map.of(
                "Region", region,
                "Version", Map.of("Version", API_VERSION, "VersionMetadata", "caravan"),
                "ACL", Map.of("Enabled", acls),
                "UI", Map.of("Enabled", true, "ShowCLIHints", true));
        var member = Map.of(
                "Name", "caravan." + region, "Status", "alive", "Tags", Map.of("region", region, "build", API_VERSION));
        return Uni.createFrom()
                .item(Replies.json(Map.of("config", config, "member", member, "stats", Map.of()))
                        .build());
    }

    @GET
    @Path("agent/health")
    @Requires(Permission.HEALTH_PROBE)
    @Described(tag = "Cluster", summary = "Say whether this replica can take writes")
    @Returns(shape = "{server: {ok: boolean, message: string}}")
    public Uni<Response> health() {
        return whileWritable(Map.of("server", Map.of("ok", true, "message", "ok")));
    }

    /** Every replica takes writes, so the leader is whichever was asked. */
    @GET
    @Path("status/leader")
    @Requires(Permission.PUBLIC)
    @Described(tag = "Cluster", summary = "Give this replica's address, while it can take writes")
    @Returns(shape = "string")
    public Uni<Response> leader(@BeanParam Query query) {
        return whileWritable(query.request().localAddress().toString());
    }

    @GET
    @Path("regions")
    @Requires(Permission.PUBLIC)
    @Described(tag = "Cluster", summary = "List the one region")
    @Returns(shape = "[string]")
    public Uni<Response> regions() {
        return Uni.createFrom().item(Replies.json(List.of(region)).build());
    }

    private Uni<Response> whileWritable(Object body) {
        return store.confirmedState().map(_ -> Replies.json(body).build());
    }
}

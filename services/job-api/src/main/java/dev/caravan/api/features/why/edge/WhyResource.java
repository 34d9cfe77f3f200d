package dev.caravan.api.features.why.edge;

import dev.caravan.api.features.why.DrainWhy;
import dev.caravan.api.features.why.Why;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.function.Predicate;

/** This resource serves {@code caravan why}. */
@Path("/v1")
public class WhyResource {
    private final Reads reads;
    private final Blobs blobs;

    WhyResource(Reads reads, Blobs blobs) {
        this.blobs = blobs;
        this.reads = reads;
    }

    @GET
    @Path("job/{id}/why")
    @Requires(value = Permission.IN_NAMESPACE, anyOf = Capability.READ_JOB)
    @Described(tag = "Jobs", summary = "Say why a job is not running, or not healthy", query = "@read")
    @Returns(Why.class)
    public Uni<Response> why(String id, @BeanParam Query query) {
        JobKey key = query.job(id);
        Watch watch = Watch.ofJob(key, Kind.JOB, Kind.EVALUATION, Kind.ALLOCATION, Kind.DEPLOYMENT, Kind.FORGOTTEN);
        return reads.fetch(query, watch, state -> {
            JobOutline job = state.job(key).orElse(null);
            if (job == null) {
                return Uni.createFrom().item(Why.ofForgottenJob(state, key));
            }
            Why why = Why.of(state, job, Instant.now());
            // The rest of the answer is in memory, and is most wanted when PostgreSQL is away.
            return blobs.spec(job.specHash())
                    .map(spec -> why.withIgnoredSettings(job, spec))
                    .onFailure()
                    .recoverWithItem(why);
        });
    }

    @GET
    @Path("node/{id}/why")
    @Requires(Permission.READ_NODES)
    @Described(tag = "Nodes", summary = "Say what a drain waits for", query = "@read")
    @Returns(DrainWhy.class)
    public Uni<Response> whyNotDrained(String id, @BeanParam Query query) {
        Predicate<String> namespaces = query.namespaces();
        return reads.one(
                query,
                Watch.all(Kind.NODE, Kind.EVALUATION, Kind.ALLOCATION),
                state -> DrainWhy.of(
                        state,
                        state.node(new NodeId(id)).orElseThrow(() -> Refusal.notFound("node")),
                        namespaces,
                        Instant.now()));
    }
}

package dev.caravan.api.features.why.edge;

import dev.caravan.api.features.jobs.JobViews;
import dev.caravan.api.features.why.DrainWhy;
import dev.caravan.api.features.why.Why;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.store.Watch;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.kind.Kind;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.function.Predicate;

/** {@code caravan why}. */
@Path("/v1")
public class WhyResource {
    private final Reads reads;

    WhyResource(Reads reads) {
        this.reads = reads;
    }

    @GET
    @Path("job/{id}/why")
    public Uni<Response> why(String id, @BeanParam Query query) {
        JobKey key = query.job(id);
        Watch watch = Watch.ofJob(key, Kind.JOB, Kind.EVALUATION, Kind.ALLOCATION, Kind.DEPLOYMENT);
        return reads.one(query, watch, state -> Why.of(state, JobViews.existing(state, key), Instant.now()));
    }

    @GET
    @Path("node/{id}/why")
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

package dev.caravan.api.features.garbage.edge;

import dev.caravan.api.features.allocations.AllocationStub;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.ReadLimits;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.store.edge.History;
import dev.caravan.ledger.garbage.Garbage;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** This resource collects garbage on request, and serves what was collected. */
@Path("/v1")
public class HistoryResource {
    private static final int LIMIT = 1000;

    record OfJob(
            List<JobOutline> versions,
            List<AllocationStub> allocations,
            List<Evaluation> evaluations,
            List<Deployment> deployments) {}

    private final GarbageCollector collector;
    private final History history;
    private final ReadLimits limits;

    HistoryResource(GarbageCollector collector, History history, ReadLimits limits) {
        this.collector = collector;
        this.history = history;
        this.limits = limits;
    }

    /** Takes all that is finished, however recently. */
    @PUT
    @Path("system/gc")
    @Requires(Permission.MANAGEMENT)
    @Described(tag = "Operations", summary = "Move all that is finished to history")
    public Response collect() {
        Instant now = Instant.now();
        collector.collect(new Garbage(now, now, now));
        return Response.ok().build();
    }

    @GET
    @Path("job/{id}/history")
    @Requires(value = Permission.IN_NAMESPACE, anyOf = Capability.READ_JOB)
    @Described(tag = "Jobs", summary = "Read what was collected of a job", query = "namespace")
    @Returns(OfJob.class)
    public Uni<Response> ofJob(String id, @BeanParam Query query) {
        return limits.fromDatabase(query, () -> read(query.job(id)));
    }

    /** The lists are read one at a time, so that the request takes one connection. */
    private Uni<Response> read(JobKey job) {
        return Uni.combine()
                .all()
                .unis(
                        history.ofJob(Kind.JOB, job, LIMIT),
                        history.ofJob(Kind.VERSION, job, LIMIT),
                        history.ofJob(Kind.ALLOCATION, job, LIMIT),
                        history.ofJob(Kind.EVALUATION, job, LIMIT),
                        history.ofJob(Kind.DEPLOYMENT, job, LIMIT))
                .usingConcurrencyOf(1)
                .with((last, earlier, allocations, evaluations, deployments) -> new OfJob(
                        Stream.concat(last.stream(), earlier.stream())
                                .sorted(Comparator.comparingLong(JobOutline::jobModifyIndex)
                                        .reversed())
                                .toList(),
                        allocations.stream().map(AllocationStub::of).toList(),
                        evaluations,
                        deployments))
                .map(found -> Replies.json(found).build());
    }
}

package dev.caravan.api.features.scaling.edge;

import dev.caravan.api.features.jobs.JobViews;
import dev.caravan.api.features.jobs.JobWritten;
import dev.caravan.api.features.scaling.ScaleRequest;
import dev.caravan.api.features.scaling.ScaleStatus;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.plumbing.operations.Takes;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.api.store.edge.Store;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.kind.Kind;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;

/** This resource scales a job's groups. */
@Path("/v1")
public class ScalingResource {
    private final Store store;
    private final Reads reads;
    private final Blobs blobs;

    ScalingResource(Store store, Reads reads, Blobs blobs) {
        this.store = store;
        this.reads = reads;
        this.blobs = blobs;
    }

    @GET
    @Path("job/{id}/scale")
    @Requires(
            value = Permission.IN_NAMESPACE,
            anyOf = {Capability.READ_JOB, Capability.READ_JOB_SCALING})
    @Described(tag = "Scaling", summary = "Read each group's count and scaling events", query = "@read")
    @Returns(ScaleStatus.class)
    public Uni<Response> status(String id, @BeanParam Query query) {
        JobKey key = query.job(id);
        Watch watch = Watch.ofJob(key, Kind.JOB, Kind.ALLOCATION, Kind.SCALING);
        return reads.one(query, watch, state -> ScaleStatus.of(state, JobViews.existing(state, key)));
    }

    @PUT
    @Path("job/{id}/scale")
    @Requires(
            value = Permission.IN_NAMESPACE,
            anyOf = {Capability.SUBMIT_JOB, Capability.SCALE_JOB})
    @Described(tag = "Scaling", summary = "Change a group's count", query = "namespace")
    @Takes(
            shape = "{Target: {Group: string}, Count: integer, Message: string, Error: boolean, Meta: object, "
                    + "JobModifyIndex: integer}")
    @Returns(JobWritten.class)
    public Uni<Response> scale(String id, @BeanParam Query query, byte[] body) {
        JobKey key = query.job(id);
        ScaleRequest request = ScaleRequest.read(Body.parse(body));
        return reads.latest()
                .map(state -> JobViews.existing(state, key))
                .chain(job -> blobs.spec(job.specHash()).chain(spec -> store.commit(request.against(job, spec))))
                .map(done -> Replies.written(done.index(), JobWritten.of(done, "")));
    }
}

package dev.caravan.api.features.actions.edge;

import dev.caravan.api.features.actions.JobAction;
import dev.caravan.api.features.jobs.JobViews;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.kind.Kind;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;

/** This resource lists a job's actions. */
@Path("/v1")
public class ActionResource {
    private final Reads reads;
    private final Blobs blobs;

    ActionResource(Reads reads, Blobs blobs) {
        this.reads = reads;
        this.blobs = blobs;
    }

    @GET
    @Path("job/{id}/actions")
    @Requires(value = Permission.IN_NAMESPACE, anyOf = Capability.READ_JOB)
    @Described(tag = "Jobs", summary = "List a job's actions", query = "@read")
    @Returns(value = JobAction.class, shape = "[$]")
    public Uni<Response> list(String id, @BeanParam Query query) {
        JobKey key = query.job(id);
        return reads.fetch(
                query,
                Watch.ofJob(key, Kind.JOB),
                state -> blobs.spec(JobViews.existing(state, key).specHash()).map(JobAction::of));
    }
}

package dev.caravan.api.features.children.edge;

import dev.caravan.api.features.children.ChildJobs;
import dev.caravan.api.features.children.DispatchRequest;
import dev.caravan.api.features.jobs.JobViews;
import dev.caravan.api.features.jobs.JobWritten;
import dev.caravan.api.features.jobs.Outlines;
import dev.caravan.api.features.jobs.Submission;
import dev.caravan.api.features.names.edge.NameGuard;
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
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.jobs.ChildRules;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.job.Job;
import dev.caravan.model.outline.JobOutline;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.function.BiFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** This resource dispatches parameterized jobs, and launches periodic ones out of turn. */
@Path("/v1")
public class ChildResource {
    record Dispatched(
            String dispatchedJobId, @Nullable EvalId evalId, long evalCreateIndex, long jobCreateIndex, long index) {}

    private final Store store;
    private final Reads reads;
    private final Blobs blobs;
    private final NameGuard names;
    private final RandomGenerator random = new SecureRandom();

    ChildResource(Store store, Reads reads, Blobs blobs, NameGuard names) {
        this.names = names;
        this.store = store;
        this.reads = reads;
        this.blobs = blobs;
    }

    @PUT
    @Path("job/{id}/dispatch")
    @Requires(value = Permission.IN_NAMESPACE, anyOf = Capability.DISPATCH_JOB)
    @Described(
            tag = "Jobs",
            summary = "Run a parameterized job, with a payload in base64",
            query = "namespace idempotency_token")
    @Takes(shape = "{Payload: string, Meta: <string>, IdPrefixTemplate: string, Priority: integer}")
    @Returns(Dispatched.class)
    public Uni<Response> dispatch(String id, @BeanParam Query query, byte[] body) {
        DispatchRequest request = DispatchRequest.read(Body.parse(body), query.text("idempotency_token"));
        return names.admission(query)
                .chain(admission -> commitChild(
                        query.job(id), (parent, spec) -> request.of(parent, spec, admission, Instant.now(), random)));
    }

    @PUT
    @Path("job/{id}/periodic/force")
    @Requires(
            value = Permission.IN_NAMESPACE,
            anyOf = {Capability.SUBMIT_JOB, Capability.DISPATCH_JOB, Capability.FORCE_PERIODIC_JOB})
    @Described(tag = "Jobs", summary = "Launch a periodic job now", query = "namespace")
    @Returns(Dispatched.class)
    public Uni<Response> force(String id, @BeanParam Query query) {
        return commitChild(query.job(id), (parent, spec) -> {
            if (spec.periodic() == null || spec.parameterizedJob() != null) {
                throw Refusal.invalid("job \"" + id + "\" is not a periodic job, or has to be dispatched first");
            }
            Submission child = ChildJobs.periodic(spec, Instant.now());
            return new Write<>(
                    null,
                    child.blobs(),
                    draft -> ChildRules.force(draft, parent, Outlines.derivedFrom(parent, child.outline())));
        });
    }

    private Uni<Response> commitChild(JobKey key, BiFunction<JobOutline, Job, Write<JobRules.Result>> child) {
        return reads.latest()
                .map(state -> JobViews.existing(state, key))
                .chain(parent -> blobs.spec(parent.specHash()).chain(spec -> store.commit(child.apply(parent, spec))))
                .map(done -> {
                    JobWritten written = JobWritten.of(done, "");
                    JobOutline job = done.value().job();
                    return Replies.written(
                            done.index(),
                            new Dispatched(
                                    job.id(),
                                    written.evalId(),
                                    written.evalCreateIndex(),
                                    job.createIndex(),
                                    done.index()));
                });
    }
}

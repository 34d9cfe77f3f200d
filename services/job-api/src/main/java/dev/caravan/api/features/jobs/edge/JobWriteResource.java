package dev.caravan.api.features.jobs.edge;

import dev.caravan.api.features.jobs.JobFile;
import dev.caravan.api.features.jobs.JobWritten;
import dev.caravan.api.features.jobs.Preserved;
import dev.caravan.api.features.jobs.Submission;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.api.store.edge.Store;
import dev.caravan.jobspec.InvalidJob;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.model.id.JobKey;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Parsing, registering, validating, stopping and reverting jobs. */
@Path("/v1")
public class JobWriteResource {
    record Validation(
            boolean driverConfigValidated, @Nullable List<String> validationErrors, String error, String warnings) {}

    private final Store store;
    private final Submissions submissions;
    private final Blobs blobs;
    private final Reads reads;

    JobWriteResource(Store store, Submissions submissions, Blobs blobs, Reads reads) {
        this.store = store;
        this.submissions = submissions;
        this.blobs = blobs;
        this.reads = reads;
    }

    @PUT
    @Path("jobs")
    public Uni<Response> register(@BeanParam Query query, byte[] body) {
        return register(query, body, UnaryOperator.identity());
    }

    @PUT
    @Path("job/{id}")
    public Uni<Response> update(String id, @BeanParam Query query, byte[] body) {
        return register(query, body, submission -> submission.named(id));
    }

    @PUT
    @Path("jobs/parse")
    public Uni<Response> parse(byte[] body) {
        return submissions
                .evaluating(() -> JobFile.parse(Body.parse(body)))
                .map(json -> Replies.json(json).build());
    }

    @PUT
    @Path("validate/job")
    public Uni<Response> validate(@BeanParam Query query, byte[] body) {
        return submissions
                .read(query, body)
                .map(valid -> new Validation(true, null, "", valid.submission().warningText()))
                .onFailure(InvalidJob.class)
                .recoverWithItem(it -> new Validation(true, it.problems(), String.valueOf(it.getMessage()), ""))
                .map(validation -> Replies.json(validation).build());
    }

    @DELETE
    @Path("job/{id}")
    public Uni<Response> stop(String id, @BeanParam Query query) {
        JobKey key = query.job(id);
        boolean purge = query.flag("purge", false);
        boolean noDelay = query.flag("no_shutdown_delay", false);
        return commit(Write.toJob(key, draft -> JobRules.stop(draft, key, purge, noDelay)), "");
    }

    @PUT
    @Path("job/{id}/revert")
    public Uni<Response> revert(String id, @BeanParam Query query, byte[] body) {
        JobKey key = query.job(id);
        Body request = Body.parse(body);
        long version = request.number("JobVersion").orElse(0);
        OptionalLong prior = request.number("EnforcePriorVersion");
        // That version may mount a volume that the caller may not.
        return reads.latest()
                .chain(state -> state.version(key, version)
                        .map(it ->
                                blobs.spec(it.specHash()).invoke(query::admit).replaceWithVoid())
                        .orElse(Uni.createFrom().voidItem()))
                .chain(() -> commit(Write.toJob(key, draft -> JobRules.revert(draft, key, version, prior)), ""));
    }

    @PUT
    @Path("job/{id}/stable")
    public Uni<Response> markStable(String id, @BeanParam Query query, byte[] body) {
        JobKey key = query.job(id);
        Body request = Body.parse(body);
        long version = request.number("JobVersion").orElse(0);
        boolean stable = request.flag("Stable");
        return commit(
                Write.of(draft -> new JobRules.Result(JobRules.markStable(draft, key, version, stable), null)), "");
    }

    @PUT
    @Path("job/{id}/evaluate")
    public Uni<Response> evaluate(String id, @BeanParam Query query, byte[] body) {
        JobKey key = query.job(id);
        boolean force = Body.parse(body).object("EvalOptions").flag("ForceReschedule");
        return commit(Write.of(draft -> JobRules.evaluate(draft, key, force)), "");
    }

    private Uni<Response> register(Query query, byte[] body, UnaryOperator<Submission> check) {
        return submissions
                .read(query, body)
                .chain(read -> preserving(read.request(), check.apply(read.submission()))
                        .chain(it -> commit(it.registration(expectedIndex(read.request())), it.warningText())));
    }

    private Uni<Submission> preserving(Body request, Submission submission) {
        boolean counts = request.flag("PreserveCounts");
        boolean resources = request.flag("PreserveResources");
        if (!counts && !resources) {
            return Uni.createFrom().item(submission);
        }
        return reads.latest()
                .chain(state -> state.job(submission.outline().key())
                        .map(current -> blobs.spec(current.specHash())
                                .map(spec ->
                                        submission.changed(Preserved.from(spec, submission.job(), counts, resources))))
                        .orElse(Uni.createFrom().item(submission)));
    }

    private static OptionalLong expectedIndex(Body request) {
        return request.flag("EnforceIndex")
                ? OptionalLong.of(request.number("JobModifyIndex").orElse(0))
                : OptionalLong.empty();
    }

    private Uni<Response> commit(Write<JobRules.Result> write, String warnings) {
        return store.commit(write).map(done -> Replies.written(done.index(), JobWritten.of(done, warnings)));
    }
}

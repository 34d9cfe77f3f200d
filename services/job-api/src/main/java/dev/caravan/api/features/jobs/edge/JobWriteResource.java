package dev.caravan.api.features.jobs.edge;

import dev.caravan.api.features.jobs.JobFile;
import dev.caravan.api.features.jobs.JobWritten;
import dev.caravan.api.features.jobs.PreservedValues;
import dev.caravan.api.features.jobs.Source;
import dev.caravan.api.features.jobs.Submission;
import dev.caravan.api.features.names.edge.NameGuard;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.NamedSchema;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.plumbing.operations.Takes;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.api.store.edge.Store;
import dev.caravan.jobspec.InvalidJob;
import dev.caravan.ledger.allocations.ForgottenRules;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.job.Job;
import dev.caravan.model.outline.JobOutline;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** This resource parses, registers, validates, stops and reverts jobs. */
@Path("/v1")
public class JobWriteResource {
    @NamedSchema(
            value = {Job.class, Source.class},
            shape = "{Job: $, Submission: $, EnforceIndex: boolean, JobModifyIndex: integer, "
                    + "PreserveCounts: boolean, PreserveResources: boolean}")
    interface JobRequest {}

    record Validation(
            boolean driverConfigValidated, @Nullable List<String> validationErrors, String error, String warnings) {}

    private final Store store;
    private final SubmissionReader submissions;
    private final Blobs blobs;
    private final Reads reads;
    private final NameGuard names;

    JobWriteResource(Store store, SubmissionReader submissions, Blobs blobs, Reads reads, NameGuard names) {
        this.names = names;
        this.store = store;
        this.submissions = submissions;
        this.blobs = blobs;
        this.reads = reads;
    }

    @PUT
    @Path("jobs")
    @Requires(
            value = Permission.IN_NAMESPACE_OF_BODY,
            anyOf = {Capability.SUBMIT_JOB, Capability.REGISTER_JOB})
    @Described(tag = "Jobs", summary = "Register a job", query = "namespace")
    @Takes(JobRequest.class)
    @Returns(JobWritten.class)
    public Uni<Response> register(@BeanParam Query query, byte[] body) {
        return register(query, body, UnaryOperator.identity());
    }

    @PUT
    @Path("job/{id}")
    @Requires(
            value = Permission.IN_NAMESPACE_OF_BODY,
            anyOf = {Capability.SUBMIT_JOB, Capability.REGISTER_JOB})
    @Described(tag = "Jobs", summary = "Register a job under this id", query = "namespace")
    @Takes(JobRequest.class)
    @Returns(JobWritten.class)
    public Uni<Response> update(String id, @BeanParam Query query, byte[] body) {
        return register(query, body, submission -> submission.named(id));
    }

    @PUT
    @Path("jobs/parse")
    @Requires(
            value = Permission.IN_NAMESPACE_OF_BODY,
            anyOf = {Capability.PARSE_JOB, Capability.SUBMIT_JOB},
            traits = AccessRule.Trait.ONLY_ASKS)
    @Described(tag = "Jobs", summary = "Turn a job file into JSON", query = "namespace")
    @Takes(shape = "{JobHCL: string, Variables: string, Canonicalize: boolean}")
    @Returns(shape = "object")
    public Uni<Response> parse(@BeanParam Query query, byte[] body) {
        return submissions
                .evaluating(query, () -> JobFile.parse(Body.parse(body)))
                .map(json -> Replies.json(json).build());
    }

    @PUT
    @Path("validate/job")
    @Requires(
            value = Permission.IN_NAMESPACE_OF_BODY,
            anyOf = {Capability.READ_JOB, Capability.SUBMIT_JOB},
            traits = AccessRule.Trait.ONLY_ASKS)
    @Described(tag = "Jobs", summary = "Check a job", query = "namespace")
    @Takes(value = Job.class, shape = "{Job: $}")
    @Returns(Validation.class)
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
    @Requires(Permission.STOP_JOB)
    @Described(tag = "Jobs", summary = "Stop a job", query = "namespace purge:boolean no_shutdown_delay:boolean")
    @Returns(JobWritten.class)
    public Uni<Response> stop(String id, @BeanParam Query query) {
        JobKey key = query.job(id);
        boolean purge = query.flag("purge", false);
        boolean noDelay = query.flag("no_shutdown_delay", false);
        // After a restore, nodes may run work of a job that the database does not know.
        return store.commit(Write.toJob(
                        key,
                        draft -> draft.state().job(key).isEmpty() && ForgottenRules.stopJob(draft, key)
                                ? Optional.<JobRules.Result>empty()
                                : Optional.of(JobRules.stop(draft, key, purge, noDelay))))
                .map(done -> Replies.written(
                        done.index(),
                        done.value()
                                .map(result -> JobWritten.of(new Write.Done<>(result, done.index()), ""))
                                .orElseGet(() -> new JobWritten(null, 0, 0, "", done.index()))));
    }

    @PUT
    @Path("job/{id}/revert")
    @Requires(
            value = Permission.IN_NAMESPACE,
            anyOf = {Capability.SUBMIT_JOB, Capability.REVERT_JOB})
    @Described(tag = "Jobs", summary = "Go back to an earlier version", query = "namespace")
    @Takes(shape = "{JobVersion: integer, EnforcePriorVersion: integer}")
    @Returns(JobWritten.class)
    public Uni<Response> revert(String id, @BeanParam Query query, byte[] body) {
        JobKey key = query.job(id);
        Body request = Body.parse(body);
        long version = request.number("JobVersion").orElse(0);
        OptionalLong prior = request.number("EnforcePriorVersion");
        Write<JobRules.Result> write = Write.toJob(key, draft -> JobRules.revert(draft, key, version, prior));
        // That version may mount a volume, or take a service's name, that the caller may not.
        return reads.latest().chain(state -> {
            JobOutline target = JobRules.version(state, state.existingJob(key).key(), version);
            return blobs.spec(target.specHash())
                    .invoke(query::admit)
                    .chain(spec -> commitClaiming(query, write, target, spec, ""));
        });
    }

    @PUT
    @Path("job/{id}/stable")
    @Requires(
            value = Permission.IN_NAMESPACE,
            anyOf = {Capability.SUBMIT_JOB, Capability.STABLE_JOB})
    @Described(tag = "Jobs", summary = "Mark a version as stable, or not", query = "namespace")
    @Takes(shape = "{JobVersion: integer, Stable: boolean}")
    @Returns(JobWritten.class)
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
    @Requires(
            value = Permission.IN_NAMESPACE,
            anyOf = {Capability.SUBMIT_JOB, Capability.EVALUATE_JOB})
    @Described(tag = "Jobs", summary = "Schedule a job again", query = "namespace")
    @Takes(shape = "{EvalOptions: {ForceReschedule: boolean}}")
    @Returns(JobWritten.class)
    public Uni<Response> evaluate(String id, @BeanParam Query query, byte[] body) {
        JobKey key = query.job(id);
        boolean force = Body.parse(body).object("EvalOptions").flag("ForceReschedule");
        return commit(Write.of(draft -> JobRules.evaluate(draft, key, force)), "");
    }

    private Uni<Response> register(Query query, byte[] body, UnaryOperator<Submission> check) {
        return submissions
                .read(query, body)
                .chain(read -> preserving(read.request(), check.apply(read.submission()))
                        .chain(it -> commitClaiming(
                                query,
                                it.registration(expectedIndex(read.request())),
                                it.outline(),
                                it.job(),
                                it.warningText())));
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
                                .map(spec -> submission.changed(
                                        PreservedValues.from(spec, submission.job(), counts, resources))))
                        .orElse(Uni.createFrom().item(submission)));
    }

    private static OptionalLong expectedIndex(Body request) {
        return request.flag("EnforceIndex")
                ? OptionalLong.of(request.number("JobModifyIndex").orElse(0))
                : OptionalLong.empty();
    }

    private Uni<Response> commitClaiming(
            Query query, Write<JobRules.Result> write, JobOutline outline, Job job, String warnings) {
        return names.admission(query).chain(admission -> commit(admission.claiming(write, outline, job), warnings));
    }

    private Uni<Response> commit(Write<JobRules.Result> write, String warnings) {
        return store.commit(write).map(done -> Replies.written(done.index(), JobWritten.of(done, warnings)));
    }
}

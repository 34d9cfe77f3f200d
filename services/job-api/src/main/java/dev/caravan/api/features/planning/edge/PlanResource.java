package dev.caravan.api.features.planning.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.features.jobs.Submission;
import dev.caravan.api.features.jobs.edge.SubmissionReader;
import dev.caravan.api.features.names.edge.NameGuard;
import dev.caravan.api.features.planning.PlanReply;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.OutgoingTls;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.plumbing.operations.Takes;
import dev.caravan.api.store.Unavailable;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.events.plan.DryRun;
import dev.caravan.jobspec.diff.JobDiff;
import dev.caravan.jobspec.diff.JobDiffs;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.state.State;
import dev.caravan.model.eval.Lease;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import dev.caravan.model.outline.JobOutline;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.net.URI;
import java.time.Instant;
import java.util.Optional;

/**
 * This resource serves {@code job plan}: it makes the diff, and the active scheduler says what would follow from it.
 */
@Path("/v1")
public class PlanResource {
    private static final long TIMEOUT_MS = 30_000;

    private final Reads reads;
    private final Blobs blobs;
    private final SubmissionReader submissions;
    private final HttpClient http;
    private final Optional<String> token;
    private final NameGuard names;

    PlanResource(
            Reads reads,
            Blobs blobs,
            SubmissionReader submissions,
            Vertx vertx,
            OutgoingTls tls,
            JobApiConfig settings,
            NameGuard names) {
        this.names = names;
        this.reads = reads;
        this.blobs = blobs;
        this.submissions = submissions;
        this.http = vertx.createHttpClient(tls.calling(new HttpClientOptions()));
        this.token = settings.token();
    }

    @PUT
    @Path("job/{id}/plan")
    @Requires(
            value = Permission.IN_NAMESPACE_OF_BODY,
            anyOf = {Capability.SUBMIT_JOB, Capability.PLAN_JOB},
            traits = AccessRule.Trait.ONLY_ASKS)
    @Described(tag = "Jobs", summary = "Show what registering a job would change", query = "namespace")
    @Takes(value = Job.class, shape = "{Job: $, Diff: boolean}")
    @Returns(PlanReply.class)
    public Uni<Response> plan(String id, @BeanParam Query query, byte[] body) {
        return submissions
                .read(query, body)
                .call(read -> names.admission(query)
                        .call(admission -> reads.latest()
                                .invoke(state -> admission.check(
                                        state,
                                        read.submission().outline(),
                                        read.submission().job()))))
                .chain(read -> reads.latest()
                        .chain(state -> plan(
                                state,
                                read.submission().named(id),
                                read.isFile() || read.request().flag("Diff"))))
                .map(reply -> Replies.written(reply.index(), reply));
    }

    private Uni<PlanReply> plan(State state, Submission submission, boolean withDiff) {
        JobOutline next = JobRules.nextVersion(state, submission.outline(), state.index() + 1, Instant.now());
        Uni<Optional<JobDiff>> diff = state.job(next.key())
                .map(current -> blobs.spec(current.specHash()).map(Optional::of))
                .orElse(Uni.createFrom().item(Optional.empty()))
                .map(old -> withDiff
                        ? Optional.of(JobDiffs.between(old.orElse(null), submission.job()))
                        : Optional.empty());
        return dryRun(state, next).chain(result -> diff.map(it -> PlanReply.of(state, submission, it, result)));
    }

    private Uni<DryRun.Result> dryRun(State state, JobOutline job) {
        URI scheduler = state.lease()
                .map(Lease::url)
                .orElseThrow(() -> new Unavailable("no scheduler has started yet, and a plan needs one"));
        var options = new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setAbsoluteURI(scheduler.resolve(DryRun.PATH).toString())
                .putHeader("Content-Type", "application/json")
                .setConnectTimeout(TIMEOUT_MS)
                .setIdleTimeout(TIMEOUT_MS);
        token.ifPresent(it -> options.putHeader("Authorization", "Bearer " + it));
        Buffer question = Buffer.buffer(Json.bytes(new DryRun(state.index(), job)));
        var answer = http.request(options)
                .compose(request -> request.send(question)
                        .compose(reply -> reply.body().map(bytes -> {
                            if (reply.statusCode() != 200) {
                                throw new IllegalStateException("it answered " + reply.statusCode() + ": " + bytes);
                            }
                            return Json.read(bytes.getBytes(), DryRun.Result.class);
                        })));
        return Uni.createFrom()
                .completionStage(answer.toCompletionStage())
                .onFailure()
                .transform(e -> new Unavailable("the scheduler at " + scheduler + " gave no plan: " + e.getMessage()));
    }
}

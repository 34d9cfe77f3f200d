package dev.caravan.api.features.jobs.edge;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.api.features.jobs.JobSummary;
import dev.caravan.api.features.jobs.JobViews;
import dev.caravan.api.features.jobs.Source;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.Page;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.jobspec.diff.JobDiff;
import dev.caravan.jobspec.diff.JobDiffs;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** This resource serves jobs and their versions. */
@Path("/v1")
public class JobReadResource {
    record Versions(List<ObjectNode> versions, @Nullable List<JobDiff> diffs, long index) {}

    private final Reads reads;
    private final Blobs blobs;

    JobReadResource(Reads reads, Blobs blobs) {
        this.reads = reads;
        this.blobs = blobs;
    }

    @GET
    @Path("jobs")
    @Requires(value = Permission.IN_LISTED_NAMESPACES, anyOf = Capability.LIST_JOBS)
    @Described(tag = "Jobs", summary = "List jobs", query = "namespace @list")
    @Returns(value = JobViews.Stub.class, shape = "[$]")
    public Uni<Response> list(@BeanParam Query query) {
        Page.Request page = query.page();
        String prefix = query.prefix();
        String start = query.namespace().equals("*") ? "" : query.job(prefix).toString();
        return reads.list(query, Watch.all(Kind.JOB, Kind.ALLOCATION, Kind.EVALUATION), state -> {
            var jobs = state.table(Kind.JOB)
                    .startingWith(start)
                    .filter(job -> job.id().startsWith(prefix));
            return Page.of(jobs, job -> job.key().toString(), job -> JobViews.stub(state, job), page);
        });
    }

    @GET
    @Path("job/{id}")
    @Requires(value = Permission.IN_NAMESPACE, anyOf = Capability.READ_JOB)
    @Described(tag = "Jobs", summary = "Read a job", query = "@read")
    @Returns(JobViews.JobState.class)
    public Uni<Response> job(String id, @BeanParam Query query) {
        JobKey key = query.job(id);
        return reads.fetch(query, Watch.ofJob(key, Kind.JOB), state -> {
            JobOutline job = JobViews.existing(state, key);
            return blobs.spec(job.specHash()).map(spec -> JobViews.full(job, spec));
        });
    }

    @GET
    @Path("job/{id}/summary")
    @Requires(value = Permission.IN_NAMESPACE, anyOf = Capability.READ_JOB)
    @Described(tag = "Jobs", summary = "Count a job's allocations by status", query = "@read")
    @Returns(JobSummary.class)
    public Uni<Response> summary(String id, @BeanParam Query query) {
        JobKey key = query.job(id);
        return reads.one(query, JobSummary.watch(key), state -> JobSummary.of(state, JobViews.existing(state, key)));
    }

    @GET
    @Path("job/{id}/versions")
    @Requires(value = Permission.IN_NAMESPACE, anyOf = Capability.READ_JOB)
    @Described(tag = "Jobs", summary = "List a job's versions", query = "@read diffs:boolean diff_version:integer")
    @Returns(
            value = {Versions.class, JobViews.JobState.class},
            shape = "$ + {Versions: [$]}")
    public Uni<Response> versions(String id, @BeanParam Query query) {
        JobKey key = query.job(id);
        boolean diffs = query.flag("diffs", false);
        OptionalLong against = query.number("diff_version");
        if (!query.text("diff_tag").isEmpty()) {
            throw Refusal.invalid("diff_tag: versions cannot be tagged");
        }
        return reads.fetch(query, Watch.ofJob(key, Kind.JOB, Kind.VERSION), state -> {
            JobViews.existing(state, key);
            List<JobOutline> versions = state.versions(key);
            Optional<JobOutline> base = against.stream().boxed().findFirst().map(it -> version(state, key, it));
            return blobs.specs(versions.stream().map(JobOutline::specHash)).map(specs -> {
                Function<JobOutline, Job> spec = version -> Objects.requireNonNull(specs.get(version.specHash()));
                return new Versions(
                        versions.stream()
                                .map(it -> JobViews.full(it, spec.apply(it)))
                                .toList(),
                        diffs ? diffs(versions.stream().map(spec).toList(), base.map(spec)) : null,
                        state.index());
            });
        });
    }

    @GET
    @Path("job/{id}/submission")
    @Requires(value = Permission.IN_NAMESPACE, anyOf = Capability.READ_JOB)
    @Described(tag = "Jobs", summary = "Read the file that a version came from", query = "@read version:integer")
    @Returns(
            value = Source.class,
            shape = "$ + {JobID: string, Namespace: string, Version: integer, JobModifyIndex: integer}")
    public Uni<Response> submission(String id, @BeanParam Query query) {
        JobKey key = query.job(id);
        OptionalLong wanted = query.number("version");
        return reads.fetch(query, Watch.ofJob(key, Kind.JOB), state -> {
            JobOutline job =
                    wanted.isPresent() ? version(state, key, wanted.getAsLong()) : JobViews.existing(state, key);
            SpecHash source = Optional.ofNullable(job.sourceHash()).orElseThrow(() -> Refusal.notFound("job source"));
            return blobs.get(source).map(json -> JobViews.source(job, Json.read(json, Source.class)));
        });
    }

    private static JobOutline version(State state, JobKey key, long version) {
        return state.version(key, version).orElseThrow(() -> Refusal.notFound("job version " + version));
    }

    /** Each version against the one before it, or else against {@code base}. */
    private static List<JobDiff> diffs(List<Job> newestFirst, Optional<Job> base) {
        return IntStream.range(0, newestFirst.size() - (base.isPresent() ? 0 : 1))
                .mapToObj(i -> JobDiffs.between(base.orElseGet(() -> newestFirst.get(i + 1)), newestFirst.get(i)))
                .toList();
    }
}

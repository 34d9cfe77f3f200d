package dev.caravan.api.features.scaling.edge;

import dev.caravan.api.features.scaling.ScalingPolicy;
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
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.function.Predicate;

/**
 * This resource serves scaling policies. They are not stored apart, so this reads the specification of each job that
 * it covers.
 */
@Path("/v1")
public class ScalingPolicyResource {
    private static final Watch JOBS = Watch.all(Kind.JOB);

    private final Reads reads;
    private final Blobs blobs;

    ScalingPolicyResource(Reads reads, Blobs blobs) {
        this.reads = reads;
        this.blobs = blobs;
    }

    @GET
    @Path("scaling/policies")
    @Requires(
            value = Permission.IN_LISTED_NAMESPACES,
            anyOf = {Capability.READ_JOB, Capability.LIST_SCALING_POLICIES})
    @Described(tag = "Scaling", summary = "List the groups' scaling blocks", query = "namespace @list job type")
    @Returns(value = ScalingPolicy.class, shape = "[$]")
    public Uni<Response> list(@BeanParam Query query) {
        String prefix = query.prefix();
        String type = query.text("type");
        Page.Request page = query.page();
        return reads.fetch(
                query,
                JOBS,
                state -> policies(state, query)
                        .filter(it -> it.id().startsWith(prefix) && it.type().startsWith(type))
                        .collect()
                        .asList()
                        .map(all -> Page.of(all.stream(), ScalingPolicy::id, it -> it, page)));
    }

    @GET
    @Path("scaling/policy/{id}")
    @Requires(
            value = Permission.IN_LISTED_NAMESPACES,
            anyOf = {Capability.READ_JOB, Capability.READ_SCALING_POLICY})
    @Described(tag = "Scaling", summary = "Read a scaling block of a job in the namespace", query = "@read")
    @Returns(ScalingPolicy.class)
    public Uni<Response> policy(String id, @BeanParam Query query) {
        return reads.fetch(
                query,
                JOBS,
                state -> policies(state, query)
                        .filter(it -> it.id().equals(id))
                        .toUni()
                        .onItem()
                        .ifNull()
                        .failWith(() -> Refusal.notFound("policy")));
    }

    private Multi<ScalingPolicy> policies(State state, Query query) {
        Predicate<String> namespaces = query.namespaces();
        String only = query.text("job");
        List<JobOutline> jobs = state.table(Kind.JOB)
                .all()
                .filter(job -> job.parentId().isEmpty() && namespaces.test(job.namespace()))
                .filter(job -> only.isEmpty() || job.id().equals(only))
                .toList();
        return Multi.createFrom()
                .iterable(jobs)
                .onItem()
                .transformToUniAndConcatenate(job -> blobs.spec(job.specHash())
                        .map(spec -> ScalingPolicy.of(job, spec).toList()))
                .onItem()
                .transformToIterable(it -> it);
    }
}

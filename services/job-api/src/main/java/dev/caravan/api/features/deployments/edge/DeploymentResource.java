package dev.caravan.api.features.deployments.edge;

import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.plumbing.http.Page;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.NamedSchema;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.plumbing.operations.Takes;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.History;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.deployments.DeploymentRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.outline.JobOutline;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This resource reads, promotes, fails and pauses deployments. */
@Path("/v1")
public class DeploymentResource {
    @NamedSchema(Steered.class)
    interface DeploymentWritten {}

    record Steered(
            @Nullable EvalId evalId,
            long evalCreateIndex,
            long deploymentModifyIndex,
            @Nullable Long revertedJobVersion,
            long index) {}

    private final Store store;
    private final Reads reads;
    private final History history;

    DeploymentResource(Store store, Reads reads, History history) {
        this.store = store;
        this.reads = reads;
        this.history = history;
    }

    @GET
    @Path("deployments")
    @Requires(value = Permission.IN_LISTED_NAMESPACES, anyOf = Capability.READ_JOB)
    @Described(tag = "Deployments", summary = "List deployments", query = "namespace @list")
    @Returns(value = Deployment.class, shape = "[$]")
    public Uni<Response> list(@BeanParam Query query) {
        Page.Request page = query.page();
        Predicate<String> namespaces = query.namespaces();
        String prefix = query.prefix();
        return reads.list(query, Watch.all(Kind.DEPLOYMENT), state -> {
            var found = state.table(Kind.DEPLOYMENT).startingWith(prefix).filter(it -> namespaces.test(it.namespace()));
            return Page.oldestFirst(
                    found, Deployment::createIndex, it -> it.id().value(), it -> it, page);
        });
    }

    @GET
    @Path("deployment/{id}")
    @Requires(value = Permission.ON_DEPLOYMENT, anyOf = Capability.READ_JOB)
    @Described(tag = "Deployments", summary = "Read a deployment", query = "@wait")
    @Returns(Deployment.class)
    public Uni<Response> deployment(String id, @BeanParam Query query) {
        return reads.fetch(
                query,
                Watch.one(Kind.DEPLOYMENT, id, Deployment::modifyIndex),
                state -> history.find(state, Kind.DEPLOYMENT, id, "deployment"));
    }

    @GET
    @Path("job/{id}/deployments")
    @Requires(value = Permission.IN_NAMESPACE, anyOf = Capability.READ_JOB)
    @Described(tag = "Deployments", summary = "List a job's deployments", query = "@read all:boolean")
    @Returns(value = Deployment.class, shape = "[$]")
    public Uni<Response> ofJob(String id, @BeanParam Query query) {
        JobKey key = query.job(id);
        boolean all = query.flag("all", false);
        return reads.one(
                query,
                Watch.ofJob(key, Kind.DEPLOYMENT),
                state -> newestFirst(state, key, all).toList());
    }

    @GET
    @Path("job/{id}/deployment")
    @Requires(value = Permission.IN_NAMESPACE, anyOf = Capability.READ_JOB)
    @Described(tag = "Deployments", summary = "Read a job's latest deployment", query = "@read")
    @Returns(value = Deployment.class, shape = "$?")
    public Uni<Response> latest(String id, @BeanParam Query query) {
        JobKey key = query.job(id);
        return reads.maybe(
                query,
                Watch.ofJob(key, Kind.DEPLOYMENT),
                state -> newestFirst(state, key, false).findFirst());
    }

    @PUT
    @Path("deployment/promote/{id}")
    @Requires(
            value = Permission.ON_DEPLOYMENT,
            anyOf = {Capability.SUBMIT_JOB, Capability.PROMOTE_DEPLOYMENT})
    @Described(tag = "Deployments", summary = "Promote canaries")
    @Takes(shape = "{All: boolean, Groups: [string]}")
    @Returns(DeploymentWritten.class)
    public Uni<Response> promote(String id, byte[] body) {
        Body request = Body.parse(body);
        Set<String> groups = request.flag("All") ? Set.of() : Set.copyOf(request.texts("Groups"));
        if (groups.isEmpty() && !request.flag("All")) {
            throw Refusal.invalid("name the Groups to promote, or set All");
        }
        return commit(draft -> DeploymentRules.promote(draft, new DeploymentId(id), groups));
    }

    @PUT
    @Path("deployment/fail/{id}")
    @Requires(
            value = Permission.ON_DEPLOYMENT,
            anyOf = {Capability.SUBMIT_JOB, Capability.FAIL_DEPLOYMENT})
    @Described(tag = "Deployments", summary = "Fail a deployment")
    @Returns(DeploymentWritten.class)
    public Uni<Response> fail(String id) {
        return commit(draft -> DeploymentRules.failByHand(draft, new DeploymentId(id)));
    }

    @PUT
    @Path("deployment/pause/{id}")
    @Requires(
            value = Permission.ON_DEPLOYMENT,
            anyOf = {Capability.SUBMIT_JOB, Capability.PAUSE_DEPLOYMENT})
    @Described(tag = "Deployments", summary = "Pause or resume a deployment")
    @Takes(shape = "{Pause: boolean}")
    @Returns(DeploymentWritten.class)
    public Uni<Response> pause(String id, byte[] body) {
        boolean pause = Body.parse(body).flag("Pause");
        return commit(draft -> DeploymentRules.pause(draft, new DeploymentId(id), pause));
    }

    @PUT
    @Path("deployment/allocation-health/{id}")
    @Requires(
            value = Permission.ON_DEPLOYMENT,
            anyOf = {Capability.SUBMIT_JOB, Capability.SET_ALLOC_HEALTH_DEPLOYMENT})
    @Described(tag = "Deployments", summary = "Say which allocations are healthy")
    @Takes(shape = "{HealthyAllocationIDs: [string], UnhealthyAllocationIDs: [string]}")
    @Returns(DeploymentWritten.class)
    public Uni<Response> judge(String id, byte[] body) {
        Body request = Body.parse(body);
        var verdicts = new HashMap<AllocId, Boolean>();
        request.texts("HealthyAllocationIDs").forEach(it -> verdicts.put(new AllocId(it), true));
        request.texts("UnhealthyAllocationIDs").forEach(it -> verdicts.put(new AllocId(it), false));
        if (verdicts.isEmpty()) {
            throw Refusal.invalid("name at least one allocation in HealthyAllocationIDs or UnhealthyAllocationIDs");
        }
        return commit(draft -> DeploymentRules.judge(draft, new DeploymentId(id), verdicts));
    }

    /** @param all also those of a purged job of the same name */
    private static Stream<Deployment> newestFirst(State state, JobKey job, boolean all) {
        long since = all ? 0 : state.job(job).map(JobOutline::createIndex).orElse(0L);
        return state.table(Kind.DEPLOYMENT)
                .ofJob(job)
                .filter(it -> it.jobCreateIndex() >= since)
                .sorted(Comparator.comparingLong(Deployment::createIndex).reversed());
    }

    private Uni<Response> commit(Function<Draft, DeploymentRules.Result> rule) {
        return store.commit(Write.of(rule)).map(done -> {
            Evaluation evaluation = done.value().evaluation();
            return Replies.written(
                    done.index(),
                    new Steered(
                            evaluation == null ? null : evaluation.id(),
                            evaluation == null ? 0 : evaluation.createIndex(),
                            done.value().deployment().modifyIndex(),
                            done.value().revertedTo(),
                            done.index()));
        });
    }
}

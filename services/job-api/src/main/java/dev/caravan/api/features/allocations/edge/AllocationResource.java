package dev.caravan.api.features.allocations.edge;

import dev.caravan.api.features.allocations.AllocationList;
import dev.caravan.api.features.allocations.AllocationStub;
import dev.caravan.api.features.allocations.AllocationView;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.Page;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.api.store.edge.History;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.allocations.AllocationRules;
import dev.caravan.ledger.allocations.ForgottenAllocations;
import dev.caravan.ledger.allocations.ForgottenRules;
import dev.caravan.ledger.evaluations.EvaluationRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ForgottenAllocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.Trigger;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Scope;
import dev.caravan.model.outline.JobOutline;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This resource serves allocations: all, one, or those of a job, evaluation, deployment or node. */
@Path("/v1")
public class AllocationResource {
    /** The CLI prints this many characters of an id. */
    private static final int SHORT_ID = 8;

    record Stopped(@Nullable EvalId evalId, long index) {}

    private final AllocationList whole = new AllocationList();
    private final Store store;
    private final Reads reads;
    private final History history;
    private final Blobs blobs;

    AllocationResource(Store store, Reads reads, History history, Blobs blobs) {
        this.store = store;
        this.reads = reads;
        this.history = history;
        this.blobs = blobs;
    }

    @GET
    @Path("allocations")
    @Requires(value = Permission.IN_LISTED_NAMESPACES, anyOf = Capability.READ_JOB)
    @Described(
            tag = "Allocations",
            summary = "List allocations",
            query = "namespace @list resources:boolean task_states:boolean")
    @Returns(value = AllocationStub.class, shape = "[$]")
    public Uni<Response> list(@BeanParam Query query) {
        Page.Request page = query.page();
        Predicate<String> namespaces = query.namespaces();
        String prefix = query.prefix();
        boolean resources = query.flag("resources", false);
        boolean taskStates = query.flag("task_states", true);
        Function<Stream<Allocation>, Page> paged = found -> Page.oldestFirst(
                // A filter could otherwise guess at what the reply leaves out.
                found.filter(it -> namespaces.test(it.namespace())).map(Allocation::withoutServiceVariables),
                Allocation::createIndex,
                it -> it.id().value(),
                it -> AllocationStub.of(it, resources, taskStates),
                page);
        Watch watch = Watch.all(Kind.ALLOCATION, Kind.FORGOTTEN);
        if (prefix.isEmpty() && taskStates && !resources) {
            return reads.list(
                    query,
                    watch,
                    state -> state.table(Kind.FORGOTTEN).all().findAny().isEmpty()
                            ? whole.page(state.table(Kind.ALLOCATION), namespaces, page)
                            : paged.apply(startingWith(state, "")));
        }
        if (prefix.length() < SHORT_ID) {
            return reads.list(query, watch, state -> paged.apply(startingWith(state, prefix)));
        }
        // This is how clients look up one allocation, so it also finds one that has been collected.
        return reads.fetch(query, watch, state -> {
            List<Allocation> live = startingWith(state, prefix).toList();
            return (live.isEmpty()
                            ? history.startingWith(Kind.ALLOCATION, prefix, 20)
                            : Uni.createFrom().item(live))
                    .map(found -> paged.apply(found.stream()));
        });
    }

    @GET
    @Path("allocation/{id}")
    @Requires(value = Permission.ON_ALLOCATION, anyOf = Capability.READ_JOB)
    @Described(tag = "Allocations", summary = "Read an allocation", query = "@wait")
    @Returns(AllocationView.AllocationWithJob.class)
    public Uni<Response> allocation(String id, @BeanParam Query query) {
        return reads.fetch(
                query,
                Watch.one(Kind.ALLOCATION, id, Allocation::modifyIndex),
                state -> history.find(state, Kind.ALLOCATION, id, "alloc")
                        .chain(found -> blobs.spec(found.specHash()).map(spec -> AllocationView.of(state, found, spec)))
                        .onFailure(Refusal.class)
                        .recoverWithUni(missing -> ForgottenAllocations.shown(
                                        state, ForgottenAllocations.find(state, new AllocId(id)).stream())
                                .findAny()
                                .map(it -> Uni.createFrom().item(AllocationView.ofForgotten(it)))
                                .orElseGet(() -> Uni.createFrom().failure(missing))));
    }

    @PUT
    @Path("allocation/{id}/stop")
    @Requires(value = Permission.ON_ALLOCATION, anyOf = Capability.ALLOC_LIFECYCLE)
    @Described(
            tag = "Allocations",
            summary = "Stop an allocation, so that it is replaced",
            query = "no_shutdown_delay:boolean")
    @Returns(Stopped.class)
    public Uni<Response> stop(String id, @BeanParam Query query) {
        boolean noDelay = query.flag("no_shutdown_delay", false);
        return store.commit(Write.of(draft -> stop(draft, new AllocId(id), noDelay)))
                .map(done -> Replies.written(
                        done.index(),
                        new Stopped(done.value().map(Evaluation::id).orElse(null), done.index())));
    }

    @GET
    @Path("job/{id}/allocations")
    @Requires(value = Permission.IN_NAMESPACE, anyOf = Capability.READ_JOB)
    @Described(tag = "Allocations", summary = "List a job's allocations", query = "@read all:boolean")
    @Returns(value = AllocationStub.class, shape = "[$]")
    public Uni<Response> ofJob(String id, @BeanParam Query query) {
        JobKey key = query.job(id);
        boolean all = query.flag("all", false);
        return reads.one(query, Watch.ofJob(key, Kind.ALLOCATION, Kind.FORGOTTEN), state -> {
            long since = all ? 0 : state.job(key).map(JobOutline::createIndex).orElse(0L);
            return Stream.concat(
                            stubs(state, key, it -> it.jobCreateIndex() >= since).stream(),
                            ForgottenAllocations.shownOfJob(state, key).map(AllocationStub::of))
                    .toList();
        });
    }

    @GET
    @Path("evaluation/{id}/allocations")
    @Requires(value = Permission.ON_EVALUATION, anyOf = Capability.READ_JOB)
    @Described(tag = "Allocations", summary = "List what an evaluation placed", query = "@wait")
    @Returns(value = AllocationStub.class, shape = "[$]")
    public Uni<Response> ofEvaluation(String id, @BeanParam Query query) {
        var evaluation = new EvalId(id);
        return ofPartOfJob(
                query,
                state -> state.evaluation(evaluation).map(Evaluation::jobKey),
                it -> evaluation.equals(it.evalId()));
    }

    @GET
    @Path("deployment/allocations/{id}")
    @Requires(value = Permission.ON_DEPLOYMENT, anyOf = Capability.READ_JOB)
    @Described(tag = "Allocations", summary = "List a deployment's allocations", query = "@wait")
    @Returns(value = AllocationStub.class, shape = "[$]")
    public Uni<Response> ofDeployment(String id, @BeanParam Query query) {
        var deployment = new DeploymentId(id);
        return ofPartOfJob(
                query,
                state -> state.deployment(deployment).map(Deployment::jobKey),
                it -> deployment.equals(it.deploymentId()));
    }

    @GET
    @Path("node/{id}/allocations")
    @Requires(Permission.READ_NODES)
    @Described(tag = "Allocations", summary = "List a node's allocations", query = "@wait")
    @Returns(value = AllocationView.AllocationWithJob.class, shape = "[$]")
    public Uni<Response> ofNode(String id, @BeanParam Query query) {
        var scope = new Scope.OfNode(new NodeId(id));
        return reads.fetch(query, Watch.in(scope, Kind.ALLOCATION), state -> {
            List<Allocation> found = state.table(Kind.ALLOCATION).in(scope).toList();
            return blobs.specs(found.stream().map(Allocation::specHash))
                    .map(specs -> Stream.concat(
                                    found.stream()
                                            .map(it -> AllocationView.of(
                                                    state, it, Objects.requireNonNull(specs.get(it.specHash())))),
                                    ForgottenAllocations.shown(state, ForgottenAllocations.onNode(state, scope.node()))
                                            .map(AllocationView::ofForgotten))
                            .toList());
        });
    }

    /** A forgotten allocation may be of no known job, and then there is nothing to evaluate. */
    private static Optional<Evaluation> stop(Draft draft, AllocId id, boolean noDelay) {
        ForgottenAllocation forgotten =
                ForgottenAllocations.find(draft.state(), id).orElse(null);
        if (forgotten == null || draft.state().allocation(id).isPresent()) {
            return Optional.of(AllocationRules.stopByHand(draft, id, noDelay));
        }
        ForgottenRules.stop(draft, forgotten);
        return draft.state()
                .job(forgotten.jobKey())
                .filter(job -> !job.isTemplate())
                .map(job -> EvaluationRules.create(draft, job, Trigger.ALLOC_STOP));
    }

    private static Stream<Allocation> startingWith(State state, String prefix) {
        return Stream.concat(
                state.table(Kind.ALLOCATION).startingWith(prefix),
                ForgottenAllocations.shown(
                        state,
                        state.table(Kind.FORGOTTEN)
                                .all()
                                .filter(it -> it.id().value().startsWith(prefix))));
    }

    private Uni<Response> ofPartOfJob(Query query, Function<State, Optional<JobKey>> job, Predicate<Allocation> part) {
        Watch watch = job.apply(store.state())
                .map(key -> Watch.ofJob(key, Kind.ALLOCATION))
                .orElse(Watch.all(Kind.ALLOCATION));
        return reads.one(
                query,
                watch,
                state -> job.apply(state).map(key -> stubs(state, key, part)).orElse(List.of()));
    }

    private static List<AllocationStub> stubs(State state, JobKey job, Predicate<Allocation> wanted) {
        return state.table(Kind.ALLOCATION)
                .ofJob(job)
                .filter(wanted)
                .map(AllocationStub::of)
                .toList();
    }
}

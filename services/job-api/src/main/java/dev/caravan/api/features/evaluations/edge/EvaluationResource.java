package dev.caravan.api.features.evaluations.edge;

import dev.caravan.api.features.evaluations.RelatedEvaluations;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.Page;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.edge.History;
import dev.caravan.api.store.edge.Store;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Kind;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.Comparator;
import java.util.function.Predicate;

/** This resource serves evaluations. */
@Path("/v1")
public class EvaluationResource {
    /** The CLI asks once a second, and an evaluation takes milliseconds. This wait spares it that second. */
    private static final Duration PENDING_WAIT = Duration.ofMillis(250);

    private final Store store;
    private final Reads reads;
    private final History history;

    EvaluationResource(Store store, Reads reads, History history) {
        this.store = store;
        this.reads = reads;
        this.history = history;
    }

    @GET
    @Path("evaluations")
    @Requires(value = Permission.IN_LISTED_NAMESPACES, anyOf = Capability.READ_JOB)
    @Described(tag = "Evaluations", summary = "List evaluations", query = "namespace @list job status")
    @Returns(value = Evaluation.class, shape = "[$]")
    public Uni<Response> list(@BeanParam Query query) {
        Page.Request page = query.page();
        Predicate<String> namespaces = query.namespaces();
        String prefix = query.prefix();
        String job = query.text("job");
        String status = query.text("status");
        return reads.list(query, Watch.all(Kind.EVALUATION), state -> {
            var found = state.table(Kind.EVALUATION)
                    .startingWith(prefix)
                    .filter(it -> namespaces.test(it.namespace()))
                    .filter(it -> job.isEmpty() || it.jobId().equals(job))
                    .filter(it -> status.isEmpty() || it.status().name().equalsIgnoreCase(status));
            return Page.oldestFirst(
                    found, Evaluation::createIndex, it -> it.id().value(), it -> it, page);
        });
    }

    @GET
    @Path("job/{id}/evaluations")
    @Requires(value = Permission.IN_NAMESPACE, anyOf = Capability.READ_JOB)
    @Described(tag = "Evaluations", summary = "List a job's evaluations", query = "@read")
    @Returns(value = Evaluation.class, shape = "[$]")
    public Uni<Response> ofJob(String id, @BeanParam Query query) {
        JobKey key = query.job(id);
        return reads.one(
                query,
                Watch.ofJob(key, Kind.EVALUATION),
                state -> state.table(Kind.EVALUATION)
                        .ofJob(key)
                        .sorted(Comparator.comparingLong(Evaluation::createIndex)
                                .reversed())
                        .toList());
    }

    @GET
    @Path("evaluation/{id}")
    @Requires(value = Permission.ON_EVALUATION, anyOf = Capability.READ_JOB)
    @Described(tag = "Evaluations", summary = "Read an evaluation", query = "@wait related:boolean")
    @Returns(
            value = {Evaluation.class, Evaluation.class},
            shape = "$ + {RelatedEvals: [$]}")
    public Uni<Response> evaluation(String id, @BeanParam Query query) {
        var key = new EvalId(id);
        boolean related = query.flag("related", false);
        Watch watch = Watch.one(Kind.EVALUATION, id, Evaluation::modifyIndex);
        Uni<?> settled = store.state()
                .evaluation(key)
                .filter(it -> query.index() == 0 && it.status() == EvalStatus.PENDING && it.waitUntil() == null)
                .<Uni<?>>map(pending -> store.await(watch, pending.modifyIndex(), PENDING_WAIT))
                .orElse(Uni.createFrom().voidItem());
        return settled.chain(() -> reads.fetch(
                query,
                watch,
                state -> history.find(state, Kind.EVALUATION, id, "eval")
                        .map(found -> related
                                ? Json.tree(found).putPOJO("RelatedEvals", RelatedEvaluations.of(state, found))
                                : found)));
    }
}

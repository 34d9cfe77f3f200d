package dev.caravan.api.features.ui.edge;

import dev.caravan.api.features.stream.EventSubscription;
import dev.caravan.api.features.ui.AllocationRow;
import dev.caravan.api.features.ui.EventPage;
import dev.caravan.api.features.ui.JobRow;
import dev.caravan.api.features.ui.Listing;
import dev.caravan.api.features.ui.NodeRow;
import dev.caravan.api.features.ui.RecordListings;
import dev.caravan.api.features.ui.Selection;
import dev.caravan.api.features.ui.ServiceBoard;
import dev.caravan.api.features.ui.ServiceInstance;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.NamedSchema;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.state.State;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;

/** This resource serves the UI's own reads. They change with it, and are no part of Nomad's API. */
@Path("/v1/ui")
public class UiResource {
    @NamedSchema(shape = "{Total: integer, Page: integer, PageSize: integer, Counts: <integer>}")
    interface Rows {}

    private static final int PAGE_SIZE = 50;
    private static final String ROWS =
            "@read job node deployment allocation search status page:integer per_page:integer";

    record Changed(long index) {}

    private final Store store;
    private final Reads reads;
    private final Blobs blobs;
    private volatile ServiceBoard widest = ServiceBoard.EMPTY;

    UiResource(Store store, Reads reads, Blobs blobs) {
        this.store = store;
        this.reads = reads;
        this.blobs = blobs;
    }

    /** Tells a page when to read again. The event stream would send it every allocation of a burst. */
    @GET
    @Path("changes")
    @Requires(Permission.ANY_CALLER)
    @Described(tag = "Web UI", summary = "Wait for any commit", query = "@wait")
    @Returns(Changed.class)
    public Uni<Response> changes(@BeanParam Query query) {
        return reads.one(query, Watch.ANY_COMMIT, state -> new Changed(state.index()));
    }

    @GET
    @Path("jobs")
    @Requires(value = Permission.IN_LISTED_NAMESPACES, anyOf = Capability.READ_JOB)
    @Described(tag = "Web UI", summary = "Read a page of jobs", query = ROWS + " parent")
    @Returns(
            value = {Rows.class, JobRow.class},
            shape = "$ + {Rows: [$]}")
    public Uni<Response> jobs(@BeanParam Query query) {
        String parent = query.text("parent");
        return list(
                query, (state, selection, request) -> JobRow.list(state, selection, parent, request, Instant.now()));
    }

    @GET
    @Path("allocations")
    @Requires(value = Permission.IN_LISTED_NAMESPACES, anyOf = Capability.READ_JOB)
    @Described(tag = "Web UI", summary = "Read a page of allocations", query = ROWS)
    @Returns(
            value = {Rows.class, AllocationRow.class},
            shape = "$ + {Rows: [$]}")
    public Uni<Response> allocations(@BeanParam Query query) {
        return list(query, AllocationRow::list);
    }

    @GET
    @Path("deployments")
    @Requires(value = Permission.IN_LISTED_NAMESPACES, anyOf = Capability.READ_JOB)
    @Described(tag = "Web UI", summary = "Read a page of deployments", query = ROWS)
    @Returns(
            value = {Rows.class, Deployment.class},
            shape = "$ + {Rows: [$]}")
    public Uni<Response> deployments(@BeanParam Query query) {
        return list(query, RecordListings::deployments);
    }

    @GET
    @Path("evaluations")
    @Requires(value = Permission.IN_LISTED_NAMESPACES, anyOf = Capability.READ_JOB)
    @Described(tag = "Web UI", summary = "Read a page of evaluations", query = ROWS)
    @Returns(
            value = {Rows.class, Evaluation.class},
            shape = "$ + {Rows: [$]}")
    public Uni<Response> evaluations(@BeanParam Query query) {
        return list(query, RecordListings::evaluations);
    }

    @GET
    @Path("nodes")
    @Requires(Permission.READ_NODES)
    @Described(tag = "Web UI", summary = "Read the map and a page of nodes", query = ROWS)
    @Returns(
            value = {NodeRow.Overview.class, Rows.class, NodeRow.class},
            shape = "$ + {Nodes: $ + {Rows: [$]}}")
    public Uni<Response> nodes(@BeanParam Query query) {
        return list(query, NodeRow::overview);
    }

    @GET
    @Path("services")
    @Requires(value = Permission.IN_LISTED_NAMESPACES, anyOf = Capability.READ_JOB)
    @Described(tag = "Web UI", summary = "Read a page of services", query = ROWS)
    @Returns(
            value = {Rows.class, ServiceBoard.Service.class},
            shape = "$ + {Rows: [$]}")
    public Uni<Response> services(@BeanParam Query query) {
        Listing.Request request = request(query);
        return board(query, board -> board.services(request));
    }

    @GET
    @Path("instances")
    @Requires(value = Permission.IN_LISTED_NAMESPACES, anyOf = Capability.READ_JOB)
    @Described(
            tag = "Web UI",
            summary = "Read a page of instances, beside what Consul holds",
            query = ROWS + " service")
    @Returns(
            value = {Rows.class, ServiceInstance.class},
            shape = "$ + {Rows: [$]}")
    public Uni<Response> instances(@BeanParam Query query) {
        Listing.Request request = request(query);
        String service = query.text("service");
        return board(query, board -> board.instances(service, request));
    }

    /** The latest commits below {@code before}, and above {@code after}. */
    @GET
    @Path("events")
    @Requires(Permission.READ_EVENTS)
    @Described(
            tag = "Web UI",
            summary = "Read a page of past events",
            query = "@read topic:[string] search before:integer after:integer")
    @Returns(EventPage.class)
    public Uni<Response> events(@BeanParam Query query) {
        var subscription = EventSubscription.of(
                query.request().params().getAll("topic"),
                query.namespaces(),
                () -> query.caller().access());
        Listing.Request search = request(query);
        long before = query.number("before").orElse(Long.MAX_VALUE);
        long after = query.number("after").orElse(0);
        return reads.fetch(query, Watch.ANY_COMMIT, state -> {
            long to = Math.min(state.index(), before - 1);
            long from = Math.max(after, to - EventPage.SPAN) + 1;
            return offLoop(store.commitsAfter(from - 1))
                    .map(commits -> EventPage.of(from, to, commits, subscription, search));
        });
    }

    private interface Lister {
        Object list(State state, Selection selection, Listing.Request request);
    }

    private Uni<Response> list(Query query, Lister lister) {
        Selection selection = selection(query);
        Listing.Request request = request(query);
        return reads.fetch(
                query,
                Watch.ANY_COMMIT,
                state -> offLoop(Uni.createFrom().item(state)).map(it -> lister.list(it, selection, request)));
    }

    private Uni<Response> board(Query query, Function<ServiceBoard, Object> view) {
        Selection selection = selection(query);
        boolean wide = selection.job().isEmpty() && selection.allocation().isEmpty();
        ServiceBoard earlier = widest;
        return reads.fetch(
                query,
                Watch.ANY_COMMIT,
                state -> offLoop(blobs.specs(earlier.specsNeededAt(state, selection)))
                        .map(specs -> earlier.at(state, selection, specs))
                        .invoke(board -> {
                            if (wide) {
                                widest = board;
                            }
                        })
                        .map(view));
    }

    private static <T> Uni<T> offLoop(Uni<T> work) {
        return work.emitOn(Infrastructure.getDefaultWorkerPool());
    }

    private static Selection selection(Query query) {
        return new Selection(
                query.namespaces(),
                Optional.of(query.text("job")).filter(id -> !id.isEmpty()).map(query::job),
                query.text("node"),
                query.text("deployment"),
                query.text("allocation"));
    }

    private static Listing.Request request(Query query) {
        return Listing.Request.of(
                query.text("search"),
                query.text("status"),
                query.number("page").orElse(1),
                query.number("per_page").orElse(PAGE_SIZE));
    }
}

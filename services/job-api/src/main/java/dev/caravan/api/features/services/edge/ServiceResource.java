package dev.caravan.api.features.services.edge;

import dev.caravan.api.features.services.Catalog;
import dev.caravan.api.features.services.Instance;
import dev.caravan.api.features.services.InstanceChoice;
import dev.caravan.api.features.services.ServiceNames;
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
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * This resource serves the services with {@code provider = "nomad"}. With {@code ?passing}, only the instances whose
 * checks all pass.
 */
@Path("/v1")
public class ServiceResource {
    private static final Watch WATCH = Watch.all(Kind.ALLOCATION, Kind.NODE);

    private final Reads reads;
    private final Blobs blobs;
    private volatile Catalog latest = Catalog.EMPTY;

    ServiceResource(Reads reads, Blobs blobs) {
        this.reads = reads;
        this.blobs = blobs;
    }

    @GET
    @Path("services")
    @Requires(Permission.READ_SERVICES)
    @Described(
            tag = "Services",
            summary = "List the services whose provider is nomad",
            query = "namespace @list passing:boolean")
    @Returns(value = ServiceNames.class, shape = "[$]")
    public Uni<Response> names(@BeanParam Query query) {
        Predicate<String> namespaces = query.namespaces();
        Page.Request page = query.page();
        String prefix = query.prefix();
        return read(
                query,
                all -> Page.of(
                        ServiceNames.of(all.filter(it -> namespaces.test(it.namespace())
                                        && it.serviceName().startsWith(prefix)))
                                .stream(),
                        ServiceNames::namespace,
                        it -> it,
                        page));
    }

    @GET
    @Path("service/{name}")
    @Requires(Permission.READ_SERVICES)
    @Described(tag = "Services", summary = "List a service's instances", query = "@page @read choose passing:boolean")
    @Returns(value = Instance.class, shape = "[$]")
    public Uni<Response> instances(String name, @BeanParam Query query) {
        Predicate<String> namespaces = query.namespaces();
        Optional<InstanceChoice> choice = InstanceChoice.parse(query.text("choose"));
        Page.Request page = query.page();
        return read(query, all -> {
            Stream<Instance> named = all.filter(it -> it.serviceName().equals(name) && namespaces.test(it.namespace()));
            return paged(choice.map(it -> it.among(named)).orElse(named), page);
        });
    }

    @GET
    @Path("job/{id}/services")
    @Requires(value = Permission.IN_NAMESPACE, anyOf = Capability.READ_JOB)
    @Described(tag = "Services", summary = "List a job's instances", query = "@page @read passing:boolean")
    @Returns(value = Instance.class, shape = "[$]")
    public Uni<Response> ofJob(String id, @BeanParam Query query) {
        String namespace = query.namespace();
        Page.Request page = query.page();
        return read(
                query,
                all -> paged(
                        all.filter(it -> it.jobId().equals(id) && it.namespace().equals(namespace)), page));
    }

    @GET
    @Path("allocation/{id}/services")
    @Requires(value = Permission.ON_ALLOCATION, anyOf = Capability.READ_JOB)
    @Described(tag = "Services", summary = "List an allocation's instances", query = "@page @wait passing:boolean")
    @Returns(value = Instance.class, shape = "[$]")
    public Uni<Response> ofAllocation(String id, @BeanParam Query query) {
        Page.Request page = query.page();
        return read(query, all -> paged(all.filter(it -> it.allocId().value().equals(id)), page));
    }

    @DELETE
    @Path("service/{name}/{id}")
    @Requires(
            value = Permission.IN_NAMESPACE,
            anyOf = {Capability.SUBMIT_JOB, Capability.DELETE_SERVICE_REGISTRATION})
    @Described(tag = "Services", summary = "Always refused: stop the allocation instead")
    public Uni<Response> delete() {
        throw Refusal.invalid(
                "an instance is listed exactly while its allocation serves: stop the allocation to remove it");
    }

    private Uni<Response> read(Query query, Function<Stream<Instance>, Page> view) {
        boolean onlyPassing = query.flag("passing", false);
        return reads.fetch(
                query,
                WATCH,
                state -> catalogAt(state)
                        .map(catalog -> view.apply(catalog.all()
                                .filter(it -> it.passing() || !onlyPassing)
                                .map(Catalog.Listed::instance))));
    }

    private Uni<Catalog> catalogAt(State state) {
        Catalog earlier = latest;
        return blobs.specs(earlier.specsNeededAt(state))
                .emitOn(Infrastructure.getDefaultWorkerPool())
                .map(specs -> earlier.at(state, specs))
                .invoke(catalog -> latest = catalog);
    }

    private static Page paged(Stream<Instance> instances, Page.Request page) {
        return Page.of(instances, Instance::id, it -> it, page);
    }
}

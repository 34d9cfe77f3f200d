package dev.caravan.api.features.planning.edge;

import dev.caravan.api.features.planning.ConfigRequest;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.Body;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.plumbing.operations.Takes;
import dev.caravan.api.store.Watch;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.plans.SchedulerConfigRules;
import dev.caravan.model.eval.SchedulerConfig;
import dev.caravan.model.kind.Kind;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.OptionalLong;

/** This resource serves {@code operator scheduler get-config} and {@code set-config}. */
@Path("/v1")
public class SchedulerConfigResource {
    private static final String PATH = "operator/scheduler/configuration";

    record Shown(SchedulerConfig schedulerConfig, long index) {}

    record Written(boolean updated, long index) {}

    private final Store store;
    private final Reads reads;

    SchedulerConfigResource(Store store, Reads reads) {
        this.store = store;
        this.reads = reads;
    }

    @GET
    @Path(PATH)
    @Requires(Permission.READ_OPERATOR)
    @Described(tag = "Operations", summary = "Read the scheduler's settings", query = "@wait")
    @Returns(Shown.class)
    public Uni<Response> read(@BeanParam Query query) {
        return reads.one(
                query,
                Watch.all(Kind.SCHEDULER_CONFIG),
                state -> new Shown(
                        state.schedulerConfig(), state.schedulerConfig().modifyIndex()));
    }

    @PUT
    @Path(PATH)
    @Requires(Permission.WRITE_OPERATOR)
    @Described(tag = "Operations", summary = "Change the scheduler's settings", query = "cas:integer")
    @Takes(SchedulerConfig.class)
    @Returns(Written.class)
    public Uni<Response> write(@BeanParam Query query, byte[] body) {
        SchedulerConfig wanted = ConfigRequest.read(Body.parse(body));
        OptionalLong expected = query.number("cas");
        return store.commit(Write.of(draft -> SchedulerConfigRules.put(draft, wanted, expected)))
                .map(done -> Replies.written(done.index(), new Written(done.value(), done.index())));
    }
}

package dev.caravan.api.features.actions.edge;

import dev.caravan.api.features.actions.JobAction;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.Query;
import dev.caravan.api.plumbing.http.edge.Reads;
import dev.caravan.api.plumbing.http.edge.VertxReplies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.plumbing.operations.edge.VertxRoute;
import dev.caravan.api.store.edge.Blobs;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.json.Json;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** This route runs an action, as an exec whose command comes from the version of the job that the allocation runs. */
@Singleton
class ActionRoute implements VertxRoute.Handlers {
    private final Reads reads;
    private final Blobs blobs;

    ActionRoute(Reads reads, Blobs blobs) {
        this.reads = reads;
        this.blobs = blobs;
    }

    @VertxRoute("GET /v1/job/{id}/action")
    @Requires(Permission.RUN_ACTION)
    @Described(tag = "Jobs", summary = "Run an action in a task", query = "namespace action allocID task tty:boolean")
    @Returns(as = Returns.As.WEBSOCKET)
    void run(RoutingContext routing) {
        routing.request().pause();
        var context = routing.vertx().getOrCreateContext();
        reads.latest()
                .chain(state -> execPath(state, routing))
                .subscribe()
                .with(
                        path -> context.runOnContext(_ -> routing.reroute(path)),
                        failure -> context.runOnContext(_ -> refuse(routing, failure)));
    }

    private Uni<String> execPath(State state, RoutingContext routing) {
        var query = new Query(routing.request());
        JobKey job = query.job(Objects.requireNonNull(routing.pathParam("id")));
        if (query.text("allocID").isEmpty() || query.text("action").isEmpty()) {
            throw Refusal.invalid("allocID and action: name the allocation, and the action to run in it");
        }
        Allocation allocation = state.allocation(new AllocId(query.text("allocID")))
                .filter(it -> it.jobKey().equals(job))
                .orElseThrow(() -> Refusal.notFound("alloc"));
        String rest = "&tty=" + query.flag("tty", false) + "&ws_handshake=" + query.flag("ws_handshake", false)
                + "&namespace=" + escaped(job.namespace());
        return blobs.spec(allocation.specHash())
                .map(spec -> JobAction.find(spec, allocation.taskGroup(), query.text("task"), query.text("action")))
                .map(action -> "/v1/client/allocation/" + allocation.id() + "/exec?task=" + escaped(action.taskName())
                        + "&command=" + escaped(Json.text(action.words())) + rest);
    }

    private static void refuse(RoutingContext routing, Throwable failure) {
        if (failure instanceof Refusal refusal) {
            VertxReplies.refuse(
                    routing, refusal.reason() == Refusal.Reason.NOT_FOUND ? 404 : 400, refusal.getMessage());
        } else {
            VertxReplies.refuse(routing, 503, "the job cannot be read now");
        }
    }

    private static String escaped(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}

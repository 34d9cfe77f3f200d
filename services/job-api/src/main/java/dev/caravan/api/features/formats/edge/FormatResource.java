package dev.caravan.api.features.formats.edge;

import dev.caravan.api.features.formats.LaggingProcess;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.api.store.edge.Store;
import dev.caravan.model.format.FormatLevel;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;

/** This resource shows the cluster's format level, and what holds it back. */
@Path("/v1")
public class FormatResource {
    record FormatStatus(int level, int highest, List<LaggingProcess> lagging) {}

    private final Store store;
    private final FormatKeeper keeper;

    FormatResource(Store store, FormatKeeper keeper) {
        this.store = store;
        this.keeper = keeper;
    }

    @GET
    @Path("operator/format")
    @Requires(Permission.READ_OPERATOR)
    @Described(tag = "Operations", summary = "Read the format level, and the processes that hold it back")
    @Returns(FormatStatus.class)
    public Response status() {
        return Replies.json(new FormatStatus(
                        store.state().formatLevel(),
                        FormatLevel.HIGHEST,
                        keeper.census().lagging()))
                .build();
    }
}

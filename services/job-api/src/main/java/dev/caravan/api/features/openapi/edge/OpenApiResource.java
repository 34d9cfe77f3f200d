package dev.caravan.api.features.openapi.edge;

import dev.caravan.api.features.openapi.OpenApi;
import dev.caravan.api.plumbing.acl.rules.Permission;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.plumbing.operations.Described;
import dev.caravan.api.plumbing.operations.OperationTable;
import dev.caravan.api.plumbing.operations.Requires;
import dev.caravan.api.plumbing.operations.Returns;
import dev.caravan.model.json.Json;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;

/** This resource serves the OpenAPI document. */
@Path("/v1")
public class OpenApiResource {
    private final byte[] json;

    /** Quarkus makes a resource when it is first asked for, so the document adds nothing to the start. */
    OpenApiResource(OperationTable operations) {
        json = Json.bytes(OpenApi.document(operations.all()));
    }

    @GET
    @Path("openapi.json")
    @Requires(Permission.PUBLIC)
    @Described(tag = "Cluster", summary = "Read this document")
    @Returns(shape = "object")
    public Response document() {
        return Replies.json(json).build();
    }
}
